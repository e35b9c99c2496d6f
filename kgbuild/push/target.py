"""Where a push goes, and with what credentials. No message here repeats what was given as a URL."""

from base64 import b64encode
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from pyoxigraph import NamedNode

from kgbuild.errors import KgbuildError

DEFAULT = "default"
"""Stands for the server's default graph, as no IRI can."""
Auth = tuple[str, str] | str | None
"""A user and a password, or a bearer token."""


@dataclass(frozen=True)
class Target:
    url: str
    """Without credentials or a query, and so fit to show."""
    graph: str
    authorization: str = field(default="", repr=False)
    secret: str = field(default="", repr=False)

    def __str__(self) -> str:
        name = "the default graph" if self.graph == DEFAULT else f"the graph <{self.graph}>"
        return f"{name} at {self.url}"

    @property
    def address(self) -> str:
        """It always names a graph: without one, some servers replace all that they hold."""
        query = DEFAULT if self.graph == DEFAULT else f"graph={quote(self.graph, safe='')}"
        return f"{self.url}?{query}"

    @property
    def is_local(self) -> bool:
        host = str(urlsplit(self.url).hostname)
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def quoted(self, said: str) -> str:
        """Another program's words as one short line, without any credentials that they echo."""
        for secret in filter(None, [self.authorization.partition(" ")[2], self.secret]):
            said = said.replace(secret, "***")
        return " ".join("".join(c if c.isprintable() else " " for c in said).split())[:200]


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        # With a bare / ? or # in a password, part of it would pass for the host and the path.
        is_plain = "@" not in parts.path + parts.query + parts.fragment and parts.port != 0
        if is_plain and parts.scheme in ("http", "https") and parts.hostname:
            return parts
    except ValueError:
        pass
    raise KgbuildError(
        "The URL is not valid. Give one such as http://localhost:7878/store, and percent-encode "
        "any @ / ? or # in a password or a graph's name."
    )


def _graph(parts: SplitResult, given: str | None, own: str) -> str:
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if parts.fragment or any(key not in ("graph", DEFAULT) for key, _ in pairs):
        raise KgbuildError("The URL may end only in ?graph=IRI or ?default. Take the rest off.")
    names = {value if key == "graph" else key for key, value in pairs} | {given} - {None}
    if len(names) > 1:
        raise KgbuildError("The URL and --graph name different graphs. Name one.")
    name = str(names.pop()) if names else own
    try:
        return name if name == DEFAULT else NamedNode(name).value
    except ValueError as error:
        raise KgbuildError(
            f"--graph {name}: not an absolute IRI ({error}). "
            f"Give one such as https://example.org/rules, or `{DEFAULT}`."
        ) from error


def target(url: str, graph: str | None, own: str, auth: Auth, allow_http: bool) -> Target:
    """`own` is the graph to take if neither `graph` nor the URL names one."""
    parts = _split(url)
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    if parts.username is not None:
        auth = unquote(parts.username), unquote(parts.password or "")
    name = _graph(parts, graph, own)
    anonymous = Target(shown, name)
    if not auth:
        return anonymous
    if not (parts.scheme == "https" or anonymous.is_local or allow_http):
        raise KgbuildError(
            f"{shown}: http would send your credentials unencrypted. "
            "Use https, or --allow-http on a network that you trust."
        )
    if isinstance(auth, str):
        if not all("!" <= c <= "~" for c in auth.strip()):
            raise KgbuildError("The token has a space or a character beyond ASCII. Copy it again.")
        return Target(shown, name, f"Bearer {auth.strip()}")
    pair = ":".join(auth).encode(errors="surrogateescape")
    return Target(shown, name, f"Basic {b64encode(pair).decode()}", auth[1] or auth[0])
