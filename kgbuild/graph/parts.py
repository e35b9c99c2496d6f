"""Finds a rule that a reference cites in another file of the same code."""

from collections import defaultdict
from pathlib import PurePosixPath

from kgbuild.annotation import Annotation, Reference


class Parts:
    def __init__(self) -> None:
        self._own: dict[str, set[str]] = {}
        self._places: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
        """By folder and provision: each document that has it, with its sentences' positions."""
        self._starts: dict[str, list[int]] = {}

    def add(self, document: str, annotation: Annotation) -> None:
        folder = str(PurePosixPath(document).parent)
        self._own[document] = {facts.provision for facts in annotation.sentences} - {""}
        self._starts[document] = [facts.start for facts in annotation.sentences]
        for position, facts in enumerate(annotation.sentences):
            if facts.provision:
                self._places[folder, facts.provision].setdefault(document, []).append(position)

    def _continues(self, document: str, other: str) -> bool:
        """Whether two files share one numbering: both have rules, and no number is in both."""
        return bool(self._own[document]) and self._own[document].isdisjoint(self._own[other])

    def find(self, reference: Reference, document: str) -> tuple[str, list[int]] | None:
        """The document, and the starts of the provision's first and last sentences."""
        places = self._places.get((str(PurePosixPath(document).parent), reference.provision), {})
        if reference.file:
            found = [other for other in places if PurePosixPath(other).stem == reference.file]
        else:
            found = [o for o in places if len(places) == 1 and self._continues(document, o)]
        if len(found) != 1:
            return None
        positions = places[found[0]]
        first, last = positions[0], positions[-1]
        if last - first >= len(positions):  # The number is used twice.
            return None
        return found[0], [self._starts[found[0]][position] for position in (first, last)]
