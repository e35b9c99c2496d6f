"""The JSON API. Its models stay loaded between requests."""

from typing import Any, Literal

import msgspec
from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from kgbuild.annotation import Annotation
from kgbuild.answer.verdict import Answer
from kgbuild.spanqa.verdicts import Classification
from kgbuild.web.bench import TheBench

LONGEST_TEXT = 100_000
_RESULTS = Annotation, Answer, Classification
_REFERENCES, SCHEMAS = msgspec.json.schema_components(
    _RESULTS, ref_template="#/components/schemas/{name}"
)
router = APIRouter(prefix="/api")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Text(Body):
    text: str = Field(
        min_length=1, max_length=LONGEST_TEXT, examples=["車は、トンネルで駐車してはならない。"]
    )
    format: Literal["text", "markdown"] = "text"


class Statement(Body):
    statement: str = Field(min_length=1, examples=["トンネルの中で駐車してもよい。"])


class Marked(Body):
    sentence: str = Field(
        max_length=LONGEST_TEXT, examples=["The <e1>fire</e1> was caused by a <e2>spark</e2>."]
    )
    exhaustive: bool = False


def _returning(kind: type) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {"application/json": {"schema": _REFERENCES[_RESULTS.index(kind)]}}}}


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


@router.post("/extract", responses=_returning(Annotation))
async def extract(body: Text, bench: TheBench) -> Response:
    """Each sentence's terms, relations, rules and quantities. The store is not changed.

    Offsets are half-open, in code points. Empty fields are left out.
    """
    return _json(await bench.extract(body.text, "text.md" if body.format == "markdown" else "text"))


@router.post("/ask", responses=_returning(Answer))
async def ask(body: Statement, bench: TheBench) -> Response:
    """Whether a statement is true by the store's rules, with the reason and the evidence."""
    return _json(await bench.ask(body.statement))


@router.post("/classify", responses=_returning(Classification))
async def classify(body: Marked, bench: TheBench) -> Response:
    """The relation between the two terms marked `<e1>…</e1>` and `<e2>…</e2>`."""
    return _json(await bench.classify(body.sentence, body.exhaustive))
