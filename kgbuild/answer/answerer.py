"""Answers statements from a library."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError

from kgbuild.answer.claims import Claim, claims_of, writable
from kgbuild.answer.library import MOST_READ, Hit, Library, require_text, to_read
from kgbuild.answer.verdict import Answer, Case, Reading, Weights, answer
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.model.folder import files_of, parts_in
from kgbuild.model.reading import Scorer
from kgbuild.model.runtime import run_all
from kgbuild.model.search import Searcher
from kgbuild.pipeline import ANSWERER_PARTS, load_pipeline
from kgbuild.progress import Progress

WEIGHTS = "verdict.json"
DECIDING = 2
"""The log odds of relevance from which a passage is the last read, and its limit is the claim's."""
STEP = 16


@dataclass(frozen=True)
class Models:
    extractor: Extractor
    retriever: Searcher
    reader: Scorer
    weights: Weights


def load_models(pipeline: str | Path, model: str | Path | None) -> Models:
    loaded = load_pipeline(pipeline).require("answerer")
    stems = parts_in(Path(model or loaded.model).resolve(), ANSWERER_PARTS)
    files = [*files_of(stems[0]), *files_of(stems[1]), stems[1].with_name(WEIGHTS)]
    version = tuple(file.stat().st_mtime_ns for file in files if file.exists())
    return _load(loaded.extractor, stems[0], stems[1], version)


@lru_cache(maxsize=1)
def _load(extractor: str, retriever: Path, reader: Path, _version: tuple[int, ...]) -> Models:
    try:
        weights = msgspec.json.decode(reader.with_name(WEIGHTS).read_bytes(), type=Weights)
        parts = Searcher.load(retriever), Scorer(reader)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise KgbuildError(
            f"{reader.parent}: not a usable answerer ({error}). "
            "Give a folder made by `kgbuild train answerer`."
        ) from error
    return Models(Extractor(extractor, None), *parts, weights)


def _read(claim: Claim, hits: list[Hit], reader: Scorer) -> Iterator[Reading]:
    for passage, rank in hits:
        scores = reader.read(claim.pair(passage))
        yield Reading(passage, rank, scores)
        if scores.relevance > DECIDING:
            return


def examine(claim: Claim, library: Library, reader: Scorer, most: int = MOST_READ) -> Case:
    """Each claim is read by itself, so that its answer does not depend on its batch."""
    hits = library.search(claim, library.retriever.embed([claim.text])[0])
    near = {(f.start, f.quote): p for p, _ in reversed(hits) for f in p.sentences}
    finding = library.lookup.judge(claim, {place: p.text for place, p in near.items()})
    readings = list(_read(claim, to_read(claim, hits, most), reader))
    last = readings[-1]
    is_limiting = last.scores.relevance > DECIDING and any(
        comparison.is_sure for comparison in claim.compared(last.passage)
    )
    if not finding and is_limiting:
        finding = library.lookup.by_amount(claim, last.passage)
        near |= {finding.place: last.passage} if finding and finding.place else {}
    return Case(
        claim,
        readings,
        finding,
        near[finding.place] if finding and finding.place else None,
        [examine(clause, library, reader, 2) for clause in claim.clauses],
    )


class Answerer:
    def __init__(
        self,
        store: Path,
        query: Callable[..., Any],
        pipeline: str | Path,
        model: str | Path | None,
        progress: Progress,
    ) -> None:
        require_text(store, query)  # Before the models load.
        self.models = load_models(pipeline, model)
        self.library = Library(store, query, self.models.retriever, progress)

    def cases(self, texts: Sequence[str]) -> Iterator[Case]:
        """Of statements that are `checked`."""
        steps, reader = batched(texts, STEP, strict=False), self.models.reader
        claims = (claim for step in steps for claim in claims_of(step, self.models.extractor))
        return run_all(lambda claim: examine(claim, self.library, reader), claims, reader.threads)

    def answers(self, statements: Sequence[str], texts: Sequence[str]) -> Iterator[Answer]:
        for statement, case in zip(statements, self.cases(texts), strict=True):
            yield answer(writable(statement), case, self.models.weights)
