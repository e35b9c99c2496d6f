"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.datastructures import MultiDict

from kgbuild.web.jobs import Job, Reply

FORM, QUERY, UPDATE = (
    f"application/{name}" for name in ("x-www-form-urlencoded", "sparql-query", "sparql-update")
)
router = APIRouter()


def fields(encoded: bytes) -> list[tuple[str, str]]:
    return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")


async def _parameters(request: Request) -> MultiDict:
    found = fields(request.scope["query_string"])
    if request.method == "POST":
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind == FORM:
            found += fields(await request.body())
        elif kind in (QUERY, UPDATE):
            text = (await request.body()).decode()
            found.append(("query" if kind == QUERY else "update", text))
        else:
            raise HTTPException(415, f"Send the query as {QUERY}, or as a field of {FORM}.")
    return MultiDict(found)


async def run(request: Request, job: Job) -> Reply:
    reply: Reply = await request.app.state.workers.run(job, request.is_disconnected)
    return reply


@router.api_route("/sparql", methods=["GET", "POST"], include_in_schema=False)
async def sparql(request: Request) -> Response:
    try:
        given = await _parameters(request)
    except UnicodeDecodeError as error:
        raise HTTPException(400, "The request is not in UTF-8. Encode it so.") from error
    if "update" in given:
        raise HTTPException(403, "This endpoint takes no updates. Use `kgbuild build`.")
    if len(given.getlist("query")) != 1:
        raise HTTPException(400, "Give exactly one query, as in /sparql?query=ASK{}.")
    job = Job(
        given["query"].removeprefix("\ufeff"),
        "protocol",
        request.headers.get("accept", ""),
        default_graphs=list(filter(None, given.getlist("default-graph-uri"))),
        named_graphs=list(filter(None, given.getlist("named-graph-uri"))),
    )
    reply = await run(request, job)
    return Response(reply.body, reply.status, {"Vary": "Accept"}, reply.media_type)
