"""Finds a rule that a reference cites in another file of the same code."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from msgspec import Struct

from kgbuild.annotation import Annotation

Targets = dict[str, dict[str, tuple[str, int, int]]]
"""By file and provision, as they are cited: the document, and the starts of the provision's
first and last sentences."""


class Numbering(Struct):
    """The provisions that a document has, and those that it cites elsewhere."""

    own: dict[str, tuple[int, int] | None]
    """The starts of each one's first and last sentences; none if the number is used twice."""
    cited: set[tuple[str, str]]

    @classmethod
    def of(cls, annotation: Annotation) -> Numbering:
        sentences, places = annotation.sentences, defaultdict(list)
        for position, facts in enumerate(sentences):
            if facts.provision:
                places[facts.provision].append(position)
        own = {
            name: (sentences[at[0]].start, sentences[at[-1]].start)
            if at[-1] - at[0] < len(at)
            else None
            for name, at in places.items()
        }
        references = (r for facts in sentences for r in facts.references if not r.sentences)
        return cls(own, {(reference.file, reference.provision) for reference in references})


class Parts:
    def __init__(self, numberings: Mapping[str, Numbering]) -> None:
        self._numberings = numberings
        self._places: dict[tuple[str, str], list[str]] = defaultdict(list)
        """By folder and provision: each document that has it."""
        cited = {provision for n in numberings.values() for _, provision in n.cited}
        for document, numbering in numberings.items():
            folder = str(PurePosixPath(document).parent)
            for provision in numbering.own.keys() & cited:
                self._places[folder, provision].append(document)

    def _continues(self, document: str, other: str) -> bool:
        """Whether two files share one numbering: both have rules, and no number is in both."""
        own = self._numberings[document].own
        return bool(own) and own.keys().isdisjoint(self._numberings[other].own.keys())

    def targets(self, document: str) -> Targets:
        targets: Targets = {}
        folder = str(PurePosixPath(document).parent)
        for file, provision in self._numberings[document].cited:
            places = self._places.get((folder, provision), [])
            if file:
                found = [other for other in places if PurePosixPath(other).stem == file]
            else:
                found = places if len(places) == 1 and self._continues(document, *places) else []
            if len(found) == 1 and (starts := self._numberings[found[0]].own[provision]):
                targets.setdefault(file, {})[provision] = (found[0], *starts)
        return targets
