"""All that a running server holds: the latest build, and the models once they are loaded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Annotated, NamedTuple

import anyio
from fastapi import Depends, Request

from kgbuild.annotation import Annotation
from kgbuild.classifying import CLASSIFIER, classify_with
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph
from kgbuild.pages.atlas import Atlas
from kgbuild.pages.book import OPEN_BOOKS, Books
from kgbuild.review import Review
from kgbuild.store.manifest import Manifest, read_manifest
from kgbuild.web.latest import Latest

if TYPE_CHECKING:
    from kgbuild.answer.verdict import Answer
    from kgbuild.spanqa import SpanQa
    from kgbuild.spanqa.verdicts import Classification


class Build(NamedTuple):
    graph: Graph
    atlas: Atlas


class Bench:
    def __init__(self, store: Path, pipeline: str | Path, model: str | Path | None) -> None:
        from kgbuild.extract.extractor import Extractor

        self.store, self.extractor = store, Extractor(pipeline, model)
        self.review, books = Review(store), Books(store)
        self.latest = Latest(store, lambda graph: Build(graph, Atlas(books, graph.view())))
        self._turn = anyio.CapacityLimiter(1)

    def _warm(self) -> None:
        (atlas := self.latest().atlas).warm()
        for name in list(atlas.documents)[:OPEN_BOOKS]:
            if atlas.book(name).sentences:
                self.review.queue(document=name, limit=0)
                self.review.choices(name)

    @contextmanager
    def kept_warm(self) -> Iterator[None]:
        """Does for each build what its first pages would wait for. A large store does not hold
        up the start: its pages wait instead."""
        is_warm, is_over = Event(), Event()

        def keep() -> None:
            seen: Manifest | None = None
            warmed = None
            while True:
                with suppress(KgbuildError):  # The page that needs it reports it.
                    before, seen = seen, read_manifest(self.store)
                    if warmed != seen and before in (None, seen):  # Not amid a run of corrections.
                        warmed = seen
                        self._warm()
                is_warm.set()
                if is_over.wait(2):
                    return

        Thread(target=keep, daemon=True).start()
        try:
            is_warm.wait(20)
            yield
        finally:
            is_over.set()

    async def with_models[T](self, work: Callable[[], T]) -> T:
        """One at a time: a model uses every core, and a tokenizer cannot be shared."""
        return await anyio.to_thread.run_sync(work, limiter=self._turn)

    async def ask(self, statement: str) -> Answer:
        return await self.with_models(lambda: self.latest().graph.ask(statement))

    @cached_property
    def _span_qa(self) -> SpanQa:
        from kgbuild.spanqa import SpanQa

        return SpanQa(CLASSIFIER)

    async def classify(self, sentence: str, exhaustive: bool) -> Classification:
        return await self.with_models(
            lambda: classify_with(self._span_qa, [sentence], exhaustive)[0]
        )

    async def extract(self, text: str, name: str) -> Annotation:
        from kgbuild.read import parse

        return await self.with_models(
            lambda: self.extractor.annotate(parse(text, name), lambda share: None)
        )


def _bench(request: Request) -> Bench:
    bench: Bench = request.app.state.bench
    return bench


def _build(request: Request) -> Build:
    return _bench(request).latest()


TheBench = Annotated[Bench, Depends(_bench)]
TheBuild = Annotated[Build, Depends(_build)]
