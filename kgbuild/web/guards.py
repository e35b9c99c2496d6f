"""Keeps other sites' pages out. There is no login: whoever can reach the port may use the store."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
LINKABLE = ("/", "/read", "/explore", "/term", "/rules")
"""Another site may link to these, which run no query and no model."""


def _is_ours(host: str, names: Collection[str]) -> bool:
    """DNS rebinding needs a name that another site controls, which an address is not."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return "@" not in host and (name in names or ip_address(name) is not None)
    except ValueError:
        return False


def _refusal(scope: Scope, names: Collection[str]) -> str:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    if not _is_ours(host, names):
        return "This server does not answer to that host name. Start it with --allow-host NAME."
    is_link = (
        scope["method"] == "GET"
        and scope["path"] in LINKABLE
        and headers.get("sec-fetch-dest") == "document"
    )
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if origin not in (None, f"http://{host}", f"https://{host}") or (is_foreign and not is_link):
        return "Another site's page may not use this server. Enter the address yourself."
    return ""


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self.app, self.names = app, {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = scope["type"] == "http" and _refusal(scope, self.names)
        app = PlainTextResponse(refusal + "\n", 403) if refusal else self.app
        await app(scope, receive, send_guarded)
