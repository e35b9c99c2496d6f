"""Puts the server together, and runs it."""

import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from kgbuild.errors import KgbuildError
from kgbuild.pages import STATIC
from kgbuild.review import StaleError
from kgbuild.web import api, asking, browsing, correcting, protocol
from kgbuild.web.bench import Bench
from kgbuild.web.guards import Guard
from kgbuild.web.jobs import Limits
from kgbuild.web.screen import screen
from kgbuild.web.workers import Workers

LARGEST_REQUEST = 2_000_000


def _refuse(request: Request, error: Exception) -> Response:
    """One message, in the form that the client reads."""
    status, message, headers = 400, str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, StaleError):
        status = 409
    elif isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
        status, message = 422, " ".join(problems)
    message, path = message.encode(errors="replace").decode(), request.url.path
    if path.startswith("/api/"):
        return JSONResponse({"detail": message}, status, headers)
    if path == "/sparql":
        return PlainTextResponse(message + "\n", status, headers)
    return screen(request, "error.html", status, message=message, is_form=request.method == "POST")


def make_app(bench: Bench, limits: Limits, names: Sequence[str] = ()) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await app.state.workers.open()
        yield
        await app.state.workers.close()

    app = FastAPIOffline(
        docs_url=None,  # FastAPI's own page has an inline script, which our policy forbids.
        redoc_url=None,
        static_url="/swagger",
        title="kgbuild",
        version=version("kgbuild"),
        description="For queries, use `/sparql`, which follows the SPARQL 1.1 Protocol.",
        lifespan=lifespan,
    )
    app.state.bench, app.state.workers = bench, Workers(bench.store, limits)
    for module in (browsing, asking, correcting, protocol, api):
        app.include_router(module.router)
    app.add_route("/docs", lambda request: screen(request, "openapi.html"), include_in_schema=False)
    app.openapi()["components"]["schemas"] |= api.SCHEMAS
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (HTTPException, RequestValidationError, KgbuildError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)
    app.add_middleware(Guard, names=names)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise KgbuildError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another with --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http="h11",
            ws="none",
            log_level="warning",
            h11_max_incomplete_event_size=LARGEST_REQUEST,
            timeout_graceful_shutdown=2,
        )
    )
