"""The command that starts the workbench."""

from typing import Annotated

import typer

from kgbuild import web
from kgbuild.api import DEFAULT_PIPELINE
from kgbuild.cli.options import STORE, Model, Pipeline, Store


def serve(
    store: Store = STORE,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = web.PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = web.HOST,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another host name to answer to.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86400, help="The seconds that a query may take.")
    ] = web.TIMEOUT,
    pipeline: Pipeline = DEFAULT_PIPELINE,
    model: Model = None,
) -> None:
    """Open the workbench, the SPARQL endpoint at /sparql, and the JSON API."""
    web.serve(
        store,
        host=host,
        port=port,
        allow_hosts=allow_host or (),
        timeout=timeout,
        pipeline=pipeline,
        model=model,
    )
