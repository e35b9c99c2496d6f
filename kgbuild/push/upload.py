"""The two requests of a push: a GET to see what would be lost, and a PUT. Both are streamed."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import httpx
from pyoxigraph import RdfFormat, Triple, parse, serialize

from kgbuild.errors import KgbuildError
from kgbuild.progress import Progress
from kgbuild.push.receipts import Receipt, Receipts
from kgbuild.push.target import Target

_BATCH = 10_000
_TIMEOUT = httpx.Timeout(3600, connect=10)
"""A server may be silent for long while it commits a large graph."""
_ENDPOINT = (
    "Give the server's Graph Store endpoint, such as /store on Oxigraph or /NAME/data on Fuseki."
)
_CREDENTIALS = "Give --user, or set KGBUILD_PUSH_TOKEN, for an account that may write there."
_REMEDIES = {
    **dict.fromkeys((400, 404, 405, 406, 415), _ENDPOINT),
    401: _CREDENTIALS,
    403: f"The server may be read-only. {_CREDENTIALS}",
    413: "Raise the server's limit on uploads, or push --light.",
}


@dataclass(frozen=True)
class Pushed:
    target: Target
    triples: int


class _Body(io.RawIOBase):
    """A response as a file, for the parser."""

    def __init__(self, response: httpx.Response) -> None:
        self._chunks, self._rest = response.iter_bytes(), memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _client(target: Target) -> httpx.Client:
    headers = {"Authorization": target.authorization} if target.authorization else {}
    try:
        # Its own transport takes no proxy, to which localhost's credentials would go unencrypted.
        transport = httpx.HTTPTransport() if target.is_local else None
        return httpx.Client(headers=headers, timeout=_TIMEOUT, transport=transport)
    except ImportError, OSError, ValueError, httpx.InvalidURL:
        raise KgbuildError(  # The error itself may repeat a proxy's password.
            "The environment names a proxy or certificates that cannot be used. "
            "Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def _check(response: httpx.Response, target: Target) -> None:
    if response.is_success:
        return
    said = response.reason_phrase
    if response.headers.get("content-type", "").startswith("text/plain"):
        said += ": " + next(response.iter_text(4096), "")
    remedy = _REMEDIES.get(response.status_code, "See the server's log.")
    if response.is_redirect:  # Following it could hand the graph to another host.
        place = target.quoted(response.headers.get("location", "").partition("?")[0])
        remedy = f"If you trust {place}, push to that."
    raise KgbuildError(
        f"{target.url}: the server answered {response.status_code} "
        f"{target.quoted(said).rstrip('.:')}. {remedy}"
    )


def _check_replaceable(client: httpx.Client, target: Target, receipts: Receipts) -> None:
    accept = {"Accept": "application/n-triples, text/turtle;q=0.9"}
    with client.stream("GET", target.address, headers=accept) as response:
        if response.status_code in (204, 404):
            return
        _check(response, target)
        try:
            # N-Triples is a subset of Turtle.
            if receipts.cover(parse(_Body(response), RdfFormat.TURTLE, lenient=True)):  # type: ignore[arg-type]
                return
        except SyntaxError:
            raise KgbuildError(f"{target.url}: the answer is not RDF. {_ENDPOINT}") from None
    raise KgbuildError(
        f"Nothing was sent, as {target} holds data that this store did not push. "
        "Check that this is the Graph Store endpoint; then name another graph with --graph IRI, "
        "or overwrite this one with --replace."
    )


def upload(
    triples: Iterable[Triple],
    most: int,
    store: Path,
    target: Target,
    replace: bool,
    progress: Progress,
) -> Pushed:
    """Makes the target hold just these triples, of which there are about `most`."""
    receipts, receipt, rest = Receipts(store), Receipt(), iter(triples)

    def body() -> Iterator[bytes]:
        while batch := list(islice(rest, _BATCH)):
            receipt.add(batch)
            yield serialize(batch, format=RdfFormat.N_TRIPLES) or b""
            progress("Uploading", min(receipt.count / most, 1))
        receipts.keep(receipt)  # The server may commit even if its answer is lost.

    try:
        with _client(target) as client:
            if not replace:
                progress("Reading the server's graph", 0)
                _check_replaceable(client, target, receipts)
            kind = {"Content-Type": "application/n-triples"}
            with client.stream("PUT", target.address, content=body(), headers=kind) as response:
                _check(response, target)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise KgbuildError(
            f"{target.url}: the connection failed ({target.quoted(str(error)).rstrip('.')}). "
            "Check the URL and that the server is running, then push again."
        ) from None
    return Pushed(target, receipt.count)
