"""The Correct screen."""

import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from kgbuild.errors import KgbuildError
from kgbuild.pages import url
from kgbuild.review import Item, Kind, Made, Quote, Sheet
from kgbuild.web.bench import Bench, TheBench
from kgbuild.web.protocol import fields
from kgbuild.web.screen import paged, screen

QUEUE = 15
router = APIRouter(prefix="/correct", include_in_schema=False)


class Form(msgspec.Struct):
    """What any of the screen's forms sends. Items and sentences come back as the JSON that the
    page was given, so that a correction of something that has changed since is refused."""

    do: Literal[
        "accept",
        "reject",
        "retype",
        "add_term",
        "add_rule",
        "add_link",
        "merge",
        "separate",
        "undo",
    ]
    sentence: str = ""
    item: str = ""
    target: str = ""
    label: str = ""
    words: str = ""
    near: int = 0
    name: str = ""
    other: str = ""
    number: int = 0

    def quote(self) -> Quote:
        return msgspec.json.decode(self.sentence, type=Quote)

    def decoded(self, item: str) -> Item:
        parts = msgspec.json.decode(item, type=dict)
        return msgspec.convert(parts | {"sentence": msgspec.to_builtins(self.quote())}, Item)


def _encoded(value: Item | Quote) -> str:
    """An item goes without its sentence, which a form has only once."""
    parts = msgspec.to_builtins(value)
    return msgspec.json.encode({k: v for k, v in parts.items() if k != "sentence"}).decode()


def _make(form: Form, bench: Bench) -> Made:
    review, label = bench.review, form.label.strip()
    match form.do:
        case "accept":
            return review.accept(form.decoded(form.item))
        case "reject":
            return review.reject(form.decoded(form.item))
        case "retype":
            return review.retype(form.decoded(form.item), label)
        case "add_link":
            return review.add_link(form.decoded(form.item), form.decoded(form.target), label)
        case "merge":
            return review.merge(form.name, form.other)
        case "separate":
            return review.separate(form.name, form.other)
        case "undo":
            return review.undo(form.number)
    quote = form.quote()
    book = bench.latest().atlas.book(quote.document)
    if not (span := book.sentences and book.locate(book.at(quote.start), form.words, form.near)):
        raise KgbuildError(f"“{form.words[:80]}” is not in this sentence. Select words of it.")
    return (review.add_term if form.do == "add_term" else review.add_rule)(quote, *span, label)


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post("")
@router.post("/names")
@router.post("/history")
def correct(request: Request, bench: TheBench, body: Annotated[bytes, Depends(_body)]) -> Response:
    """Leads back to the form's own page, so that reloading it corrects nothing."""
    try:
        made = _make(msgspec.convert(dict(fields(body)), Form, strict=False), bench)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise KgbuildError(f"The form is damaged ({error}). Reload its page.") from error
    back = {**request.query_params, "item": None, "made": made.number}
    return RedirectResponse(url(request.url.path, **back), 303)


def _screen(request: Request, bench: Bench, template: str, made: int, **values: Any) -> Response:
    done = bench.review.corrections()[made - 1 : made] if made > 0 else []
    return screen(request, template, atlas=bench.latest().atlas, done=done, **values)


@router.get("")
def review(
    request: Request,
    bench: TheBench,
    kind: Kind | Literal[""] = "",
    within: str = "",
    n: int = 0,
    document: str = "",
    at: int = 0,
    item: int = -1,
    made: int = 0,
) -> Response:
    """The `n`th item of the queue, or the sentence `at` an offset of a `document`."""
    chosen = partial(bench.review.queue, kind or None, within or None)
    n = max(0, min(n, chosen(limit=0).total - 1))
    queue = chosen(n - n % QUEUE, QUEUE)
    sheet: Sheet | None
    if document:
        sheet = bench.review.sentence(document, at)
        current = sheet.items[item] if 0 <= item < len(sheet.items) else None
    else:
        current = queue.items[n % QUEUE] if n % QUEUE < len(queue.items) else None
        sheet = (
            bench.review.sentence(current.sentence.document, current.sentence.start)
            if current
            else None
        )
    return _screen(
        request,
        bench,
        "review.html",
        made,
        kind=kind,
        within=within,
        n=n,
        first=n - n % QUEUE,
        queue=queue,
        is_queued=not document,
        current=current,
        sheet=sheet,
        choices=sheet and bench.review.choices(sheet.sentence.document),
        encoded=_encoded,
    )


@router.get("/names")
def names(request: Request, bench: TheBench, name: str = "", made: int = 0) -> Response:
    merges = [each for each in bench.review.corrections() if each.kind == "names"]
    return _screen(request, bench, "names.html", made, name=name, merges=merges[::-1])


@router.get("/history")
def history(
    request: Request, bench: TheBench, status: str = "", page: int = 1, made: int = 0
) -> Response:
    every = bench.review.corrections()[::-1]
    return _screen(
        request,
        bench,
        "history.html",
        made,
        status=status,
        counts=Counter(each.status for each in every),
        can_export=any(e.status == "applied" and e.kind in ("term", "link") for e in every),
        entries=paged([each for each in every if status in ("", each.status)], page),
    )


@router.get("/corrections.zip")
def export(bench: TheBench) -> Response:
    with TemporaryDirectory() as folder:
        bench.review.export(brat := Path(folder, "corrections"))
        archive = Path(shutil.make_archive(str(brat), "zip", brat))
        return Response(archive.read_bytes(), media_type="application/zip")
