"""What every screen shares: its language, its frame, and long lists in pages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fastapi import Request
from fastapi.responses import HTMLResponse

from kgbuild.pages import render, url
from kgbuild.pages.words import LANGUAGES

COOKIE = "kgbuild-language"


class Paged(NamedTuple):
    items: Sequence[Any]
    total: int
    number: int
    """From 1."""
    last: int


def paged(items: Sequence[Any], number: int, size: int = 20) -> Paged:
    last = max(1, -(-len(items) // size))
    number = min(max(number, 1), last)
    return Paged(items[(number - 1) * size : number * size], len(items), number, last)


def language(request: Request) -> str:
    """The one chosen now or earlier, or else the browser's."""
    accepted = (part.strip()[:2] for part in request.headers.get("accept-language", "").split(","))
    wishes = [request.query_params.get("lang"), request.cookies.get(COOKIE), *accepted]
    return next((wish for wish in wishes if wish and wish in LANGUAGES), LANGUAGES[0])


def screen(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        return url(request.url.path, **{**request.query_params, "lang": None, **changes})

    page = render(template, language(request), served=True, here=here, **values)
    response = HTMLResponse(page, status, {"Vary": "Accept-Language, Cookie"})
    if request.query_params.get("lang") in LANGUAGES:
        response.set_cookie(COOKIE, language(request), max_age=365 * 86400, httponly=True)
    return response
