"""The screen for queries and statements."""

import re
from typing import Literal

import anyio
import msgspec
from fastapi import APIRouter, HTTPException, Request, Response

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.pages.atlas import Atlas, Place
from kgbuild.query import named_queries
from kgbuild.web.bench import TheBench, TheBuild
from kgbuild.web.jobs import Cell, Job, Rows, Shape
from kgbuild.web.protocol import run
from kgbuild.web.screen import screen

_BINDING = re.compile(r"--bind (\w+)=(\S+)")
router = APIRouter(include_in_schema=False)


def _job(query: str, variable: str, value: str, shape: Shape) -> Job:
    return Job(query, shape, bindings={variable.strip(): value.strip()} if value.strip() else {})


def _source(atlas: Atlas, columns: list[str], row: list[Cell]) -> Place | None:
    """The sentence that a row speaks of, where its columns are named as the named queries' are."""
    cells = {column: cell.text for column, cell in zip(columns, row, strict=True)}
    document, start = cells.get("document", ""), cells.get("start", "")
    if document in atlas.documents and re.fullmatch("[0-9]{1,10}", start):
        return Place(document, int(start))
    return atlas.place_of(document, cells.get("sentence", ""))


@router.get("/query")
async def query(
    request: Request,
    build: TheBuild,
    name: str = "",
    query: str = "",
    variable: str = "",
    value: str = "",
) -> Response:
    """A name only fills the editor, since a query over a large store may take long."""
    result, error, status = None, "", 200
    if query.strip():
        reply = await run(request, _job(query, variable, value, "screen"))
        if (status := reply.status) == 200:
            result = msgspec.json.decode(reply.body, type=Rows)
        else:
            error = reply.body.decode()
    else:
        name = name if name in named_queries() else "forbidden"
        query = read_text(named_queries()[name])
    hint = _BINDING.search(query)
    return await anyio.to_thread.run_sync(
        lambda: screen(
            request,
            "query.html",
            status,
            atlas=build.atlas,
            names=list(named_queries()),
            name=name,
            query=query,
            variable=variable or (hint[1] if hint else ""),
            value=value,
            example=hint[2] if hint else "",
            is_fresh=not (result or error),
            result=result,
            sources=[_source(build.atlas, result.columns, row) for row in result.rows]
            if result
            else [],
            error=error,
            limits=request.app.state.workers.limits,
        )
    )


@router.get("/download")
async def download(
    request: Request,
    query: str,
    format: Literal["csv", "tsv", "json", "ttl"],
    variable: str = "",
    value: str = "",
) -> Response:
    reply = await run(request, _job(query, variable, value, format))
    if reply.status != 200:
        raise HTTPException(reply.status, reply.body.decode().strip())
    attached = {"Content-Disposition": f'attachment; filename="result.{format}"'}
    return Response(reply.body, headers=attached, media_type=reply.media_type)


@router.get("/ask")
async def ask(request: Request, bench: TheBench, statement: str = "") -> Response:
    answer, error = None, ""
    try:
        answer = await bench.ask(statement) if statement else None
    except KgbuildError as refusal:
        error = str(refusal)
    return await anyio.to_thread.run_sync(
        lambda: screen(
            request,
            "ask.html",
            400 if error else 200,
            atlas=bench.latest().atlas,
            statement=statement,
            answer=answer,
            error=error,
        )
    )
