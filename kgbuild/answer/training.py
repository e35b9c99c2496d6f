"""Trains an answerer: the retriever, then the reader, then the weights of the verdict."""

import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError
from scipy.optimize import minimize

from kgbuild.answer.answerer import WEIGHTS, examine
from kgbuild.answer.claims import Claim, claims_of
from kgbuild.answer.lessons import Lesson, read_lessons
from kgbuild.answer.library import Hit, Library, require_text, to_read
from kgbuild.answer.passages import Outline
from kgbuild.answer.verdict import Weights
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.files import replacing
from kgbuild.language.keys import digest
from kgbuild.model.arrays import Array
from kgbuild.model.folder import files_of, parts_in, write_manifest
from kgbuild.model.loop import Loop
from kgbuild.model.reader import Example, Reader
from kgbuild.model.reading import Scorer
from kgbuild.model.retriever import Retriever
from kgbuild.model.runtime import run_all
from kgbuild.pipeline import ANSWERER_PARTS, Pipeline, Settings
from kgbuild.progress import Progress
from kgbuild.store.documents import stored_documents

log = logging.getLogger(__name__)

RIVALS = 120
"""The retriever learns against this many of the likeliest passages, and as many others."""
SLICES = 10
"""Checkpoints in each of the reader's epochs."""
UNDECIDED = 0.4
"""Passages that do not decide, for each pair of statements."""
RIVAL = 0.3
"""Passages that would be read beside the deciding one, and may say the same or half of it."""
FOREIGN = 0.5
"""Statements that are also asked in a store on another subject, if there is one."""
ALIKE = 0.55
"""The cosine with any of its passages from which a store may be on the statement's subject."""


class School:
    def __init__(
        self, lessons: list[Lesson], libraries: list[Library], extractor: Extractor, output: Path
    ) -> None:
        self.libraries, self.output = libraries, output
        self.run = digest(
            repr([(n.true, n.false, n.outline.document, n.positions) for n in lessons])
        )
        texts = list(dict.fromkeys(text for n in lessons for text in (n.true, n.false)))
        self.claims = dict(zip(texts, claims_of(texts, extractor), strict=True))
        self.vectors = dict(zip(texts, libraries[0].retriever.embed(texts), strict=True))

    def _fit(self, part: Any, rounds: int, items: Callable[[int], Any], progress: Progress) -> None:
        name, settings = part.settings.kind, part.settings
        checkpoint = self.output / f"checkpoint-{digest(repr((self.run, settings)))}.safetensors"
        loop = Loop(part, checkpoint, rounds, settings.batch_size)
        for done in loop.run(items, part.loss, lambda share: progress(f"Training {name}", share)):
            log.info("%s: %d%%", name, 100 * done / rounds)
        part.save(self.output / name)

    def teach_retriever(
        self, retriever: Retriever, lessons: list[Lesson], progress: Progress
    ) -> None:
        items = []
        chance = np.random.default_rng(retriever.settings.seed)
        numbers: dict[tuple[int, str, int], list[int]] = {}
        for store, library in enumerate(self.libraries):
            for number in range(len(library.index)):
                passage = library.index[number]
                numbers.setdefault((store, passage.document, passage.positions[0]), []).append(
                    number
                )
        for lesson in lessons:
            library, place = self.libraries[lesson.store], (lesson.store, lesson.outline.document)
            right = [number for n in lesson.positions[:2] for number in numbers[*place, n]]
            for text in (lesson.true, lesson.false):
                found = library.candidates(self.claims[text], self.vectors[text])
                best = np.argsort(-library.retriever.rank(found))[:RIVALS]
                kept = np.unique([*right, *best, *chance.integers(len(found.clues), size=RIVALS)])
                items.append(
                    (1, (found._replace(clues=found.clues[kept]), kept, np.isin(kept, right)))
                )
        self._fit(retriever, retriever.settings.epochs, lambda _: items, progress)

    def _undecided(
        self, lesson: Lesson, claim: Claim, answer: bool, hits: list[Hit], chance: random.Random
    ) -> list[Example]:
        """A near miss. The very nearest often restate the rule, and so do other documents."""
        near = [passage for passage, _ in hits[2:] if passage.document == lesson.outline.document]
        if is_far := chance.random() < 0.15:
            index = chance.choice(self.libraries).index
            near = [index[chance.randrange(len(index))]]
        near = [passage for passage in near if not set(passage.positions) & set(lesson.positions)]
        known = None if is_far else answer
        return [Example(*claim.pair(chance.choice(near)), False, known)] if near else []

    def _foreign(self, lesson: Lesson, text: str, chance: random.Random) -> list[Example]:
        """Even there something is retrieved, often with the same wording of a duty."""
        claim, vector = self.claims[text], self.vectors[text]
        others = [own for store, own in enumerate(self.libraries) if store != lesson.store]
        stores = [own for own in others if (own.index.vectors @ vector).max() < ALIKE]
        read = to_read(claim, chance.choice(stores).search(claim, vector)) if stores else []
        return [Example(*claim.pair(chance.choice(read)[0]), False, None)] if read else []

    def _examples(self, lesson: Lesson, chance: random.Random) -> list[list[Example]]:
        """The reader learns on what `ask` would give it, where that has the deciding sentences."""
        groups: list[list[Example]] = [[]]
        for text, answer in ((lesson.true, True), (lesson.false, False)):
            claim = self.claims[text]
            hits = self.libraries[lesson.store].search(claim, self.vectors[text])
            read = [passage for passage, _ in to_read(claim, hits)]
            whole = [passage for passage in read if lesson.is_in(passage)]
            groups[0].append(
                Example(*claim.pair(whole[0] if whole else lesson.passage), True, answer)
            )
            if chance.random() < UNDECIDED / 2:
                groups.append(self._undecided(lesson, claim, answer, hits, chance))
            if chance.random() < FOREIGN / 2:
                groups.append(self._foreign(lesson, text, chance))
            if chance.random() < RIVAL / 2:
                rivals = [passage for passage in read if passage not in whole][:1]
                groups.append([Example(*claim.pair(rival), None, answer) for rival in rivals])
        return [group for group in groups if group]

    def teach_reader(self, reader: Reader, lessons: list[Lesson], progress: Progress) -> None:
        settings = reader.settings

        def items(number: int) -> list[tuple[int, list[Example]]]:
            epoch, part = divmod(number, SLICES)
            chance = random.Random(f"{settings.seed} {epoch}")
            taken = chance.sample(lessons, len(lessons))[part::SLICES]
            groups = [group for lesson in taken for group in self._examples(lesson, chance)]
            return [(reader.length(group), group) for group in groups]

        self._fit(reader, settings.epochs * SLICES, items, progress)

    def weigh(self, lessons: list[Lesson]) -> Weights:
        """Fits the verdict on lessons that neither model has seen."""
        reader = Scorer(self.output / "reader")
        asked = [
            (self.claims[t], self.libraries[n.store]) for n in lessons for t in (n.true, n.false)
        ]
        cases = run_all(lambda own: examine(*own, reader), asked, reader.threads)
        signs = [1, -1] * len(lessons)
        rows = np.array([c.heads * s for c, s in zip(cases, signs, strict=True)]).reshape(-1, 2)
        start = np.array([Weights().entailment, Weights().term_vector])

        def loss(weights: Array) -> float:
            return float(
                np.logaddexp(0, -rows @ weights).sum() + 2 * ((weights - start) ** 2).sum()
            )

        # The two heads nearly agree, so a free fit would drop one at random.
        best = minimize(loss, start, bounds=[(weight / 2, None) for weight in start]).x
        log.info("Right on %d of %d held-out statements.", (rows @ best > 0).sum(), len(rows))
        return Weights(*(round(float(weight), 3) for weight in best))


def is_held(lesson: Lesson, share: float) -> bool:
    """By its wording, so that a pair and its opposite stay on one side."""
    return int(digest(min(lesson.true, lesson.false)), 16) % 1000 < 1000 * share


def train(
    pipeline: Pipeline,
    parts: dict[str, Settings],
    corpus: Sequence[Path],
    stores: dict[Path, Callable[..., Any]],
    parent: Path | None,
    output: Path,
    progress: Progress,
) -> None:
    """`stores` gives the query function of each store that the lessons cite. `parent` is a model
    to continue from."""
    for store, query in stores.items():
        require_text(store, query)
    documents = [
        [Outline(d.name, d.annotation) for d in stored_documents(store) if d.annotation.sentences]
        for store in stores
    ]
    lessons, settings = list(read_lessons(corpus, documents)), parts["reader"]
    if not lessons:
        raise KgbuildError("The corpus has no statements. Give .jsonl files or their folder.")
    stems = parts_in(parent, ANSWERER_PARTS) if parent else []
    retriever, reader = Retriever(parts["retriever"]), Reader(settings)
    for part, stem in zip((retriever, reader), stems, strict=False):
        try:
            part.take(stem)
        except (KeyError, RuntimeError, SafetensorError) as error:
            raise KgbuildError(f"{stem}: not a model of this pipeline. Name its own.") from error
    searcher = retriever.searcher()
    libraries = [Library(store, query, searcher, progress) for store, query in stores.items()]
    school = School(lessons, libraries, Extractor(pipeline.extractor, None), output)
    school.run += repr([digest(files_of(stem)[1].read_bytes().hex()) for stem in stems])
    held = [lesson for lesson in lessons if is_held(lesson, settings.dev_share)]
    lessons = [lesson for lesson in lessons if not is_held(lesson, settings.dev_share)]
    school.teach_retriever(retriever, lessons, progress)
    school.teach_reader(reader, lessons, progress)
    weights = school.weigh(held)
    with replacing(output / WEIGHTS) as file:
        file.write(msgspec.json.format(msgspec.json.encode(weights)))
    write_manifest(output, parts)
    for checkpoint in output.glob("checkpoint-*.safetensors"):
        checkpoint.unlink()
