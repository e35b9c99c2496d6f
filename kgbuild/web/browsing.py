"""The Read and Explore screens."""

from collections import Counter
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from kgbuild.pages import picture, url
from kgbuild.pages.atlas import Atlas
from kgbuild.pages.neighbours import evidence, neighbours
from kgbuild.pages.reading import paragraphs
from kgbuild.view import Node, iri
from kgbuild.web.bench import TheBuild
from kgbuild.web.screen import paged, screen

Words = Annotated[str, Query(max_length=1000)]
router = APIRouter(include_in_schema=False)


def _node(atlas: Atlas, name: str) -> Node:
    if node := atlas.node(name):
        return node
    raise HTTPException(404, f"The store has nothing called {name}. Search for it in Explore.")


@router.get("/")
def documents(request: Request, build: TheBuild) -> Response:
    atlas = build.atlas
    return screen(
        request,
        "documents.html",
        atlas=atlas,
        sentences=Counter(place.document for place in atlas.places.values()),
        rules=Counter((rule.place.document, rule.modality) for rule in atlas.rules),
    )


@router.get("/read")
def read(request: Request, build: TheBuild, document: str = "", at: int = 0) -> Response:
    atlas = build.atlas
    if not document:
        return RedirectResponse("/")
    if document not in atlas.documents:
        raise HTTPException(404, f"The store has no document {document}. Choose one in Read.")
    book = atlas.book(document)
    number = book.page_at(at)
    return screen(
        request,
        "read.html",
        atlas=atlas,
        book=book,
        at=at,
        number=number,
        paragraphs=paragraphs(atlas, book, book.pages[number]),
    )


@router.get("/explore")
def explore(request: Request, build: TheBuild, q: Words = "", page: int = 1) -> Response:
    atlas, q = build.atlas, q.strip()
    return screen(
        request,
        "explore.html",
        atlas=atlas,
        q=q,
        terms=atlas.classes.search(q) if q else [],
        sentences=paged(atlas.containing(q) if q else [], page),
    )


@router.get("/tree")
def tree(request: Request, build: TheBuild, id: str) -> Response:
    """A branch, for when it is opened."""
    return screen(request, "branch.html", atlas=build.atlas, node=_node(build.atlas, id))


@router.get("/term")
def term(request: Request, build: TheBuild, id: str, page: int = 1) -> Response:
    """A class's page. Any other name leads to its sentence, or to its triples."""
    atlas, view = build.atlas, build.atlas.view
    node = _node(atlas, id)
    if iri("owl:Class") not in view.objects(node, "rdf:type"):
        if place := atlas.place(node):
            address = url("/read", document=place.document, at=place.start)
            return RedirectResponse(f"{address}#s{place.start}")
        return RedirectResponse(url("/query", query=f"DESCRIBE {node}"))
    rules, sides = atlas.rules_with(node), neighbours(atlas, node)
    return screen(
        request,
        "term.html",
        atlas=atlas,
        node=node,
        rules=rules,
        counts=Counter(rule.modality for rule in rules),
        mentions=paged(list(atlas.mentions(node).items()), page, 10),
        pictures={"wide": picture.wide(*sides), "narrow": picture.narrow(*sides)},
        fitted=picture.fitted,
        evidence=partial(evidence, atlas),
    )


@router.get("/rules")
def rules(
    request: Request,
    build: TheBuild,
    modality: str = "",
    subject: Words = "",
    action: Words = "",
    place: Words = "",
    document: str = "",
    term: str = "",
    page: int = 1,
) -> Response:
    atlas, names = build.atlas, {"subject": subject, "action": action, "place": place}
    node = _node(atlas, term) if term else None
    found = atlas.rules_with(node) if node else atlas.rules
    found = atlas.filtered((r for r in found if document in ("", r.place.document)), **names)
    return screen(
        request,
        "rules.html",
        atlas=atlas,
        names=names,
        modality=modality,
        document=document,
        node=node,
        counts=Counter(rule.modality for rule in found),
        rules=paged([rule for rule in found if modality in ("", rule.modality)], page),
    )
