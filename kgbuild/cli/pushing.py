"""The command that sends the graph to a server."""

import os
import sys
from typing import Annotated

import typer

from kgbuild.cli.options import STORE, Inferred, Light, Store
from kgbuild.cli.screen import count, log, progress_bar
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph

PASSWORD, TOKEN = "KGBUILD_PUSH_PASSWORD", "KGBUILD_PUSH_TOKEN"
"""Not options, since other users can read a command line."""


def _login(user: str) -> tuple[str, str]:
    name, colon, password = user.partition(":")  # As curl takes it.
    if colon or PASSWORD in os.environ:
        return name, password if colon else os.environ[PASSWORD]
    if not sys.stdin.isatty():
        raise KgbuildError(f"--user needs a password. Set {PASSWORD}.")
    return name, typer.prompt("Password", hide_input=True, err=True)


def push(
    url: Annotated[
        str, typer.Argument(help="A Graph Store endpoint, such as http://localhost:7878/store.")
    ],
    store: Store = STORE,
    graph: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="The graph to fill, or `default`. Otherwise its own IRI."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite data that this store did not push.")
    ] = False,
    user: Annotated[
        str | None,
        typer.Option(help=f"Log in, with {PASSWORD} or a prompt. For a token, set {TOKEN}."),
    ] = None,
    allow_http: Annotated[
        bool, typer.Option("--allow-http", help="Send credentials without encryption.")
    ] = False,
    light: Light = False,
    inferred: Inferred = False,
) -> None:
    """Upload the graph to a SPARQL server, in place of what this store pushed there before."""
    source, auth = Graph(store), _login(user) if user else os.environ.get(TOKEN)
    with progress_bar() as progress:
        pushed = source.push(
            url,
            graph=graph,
            replace=replace,
            auth=auth,
            allow_http=allow_http,
            light=light,
            inferred=inferred,
            progress=progress,
        )
    log.info("Pushed %s to %s.", count(pushed.triples, "triples"), pushed.target)
