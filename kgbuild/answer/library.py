"""A store, as an answerer sees it: passages to search, and rules to look up."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from kgbuild.answer.claims import Claim
from kgbuild.answer.index import Index
from kgbuild.answer.lookup import Lookup
from kgbuild.answer.passages import Passage
from kgbuild.errors import KgbuildError
from kgbuild.language.words import split_words
from kgbuild.model.arrays import Array
from kgbuild.model.search import Candidates, Searcher
from kgbuild.progress import Progress

NEAR = 12
MOST_READ = 4
ENOUGH = 3.5
"""Reading stops at a passage this much less likely, in log odds, than the first."""
Hit = tuple[Passage, float]
"""With its log probability."""
_PLURAL = re.compile(r"(?<=[a-z]{3})s$")


def require_text(store: Path, query: Callable[..., Any]) -> None:
    if not any(row["sentences"] for row in query("summary")):
        raise KgbuildError(f"{store}: the store has no text. Add some with `kgbuild build PATH`.")


def _name(text: str) -> str:
    return _PLURAL.sub("", text.lower())


class Library:
    def __init__(
        self,
        store: Path,
        query: Callable[..., Any],
        retriever: Searcher,
        progress: Progress,
    ) -> None:
        self.retriever, self.lookup = retriever, Lookup(query)
        self.index = Index(store, retriever, progress)
        self._synonyms: dict[str, list[str]] = defaultdict(list)
        for row in query("synonyms"):
            self._synonyms[_name(row["name"])].append(row["synonym"])

    def synonyms(self, text: str) -> list[str]:
        """The other names of the longest names in a text: 原動機付自転車 for 原付 or "moped"."""
        words, found, done = split_words(text), list[str](), 0
        for number, first in enumerate(words):
            for last in reversed(words[number : number + 6] if first.start >= done else []):
                if others := self._synonyms.get(_name(text[first.start : last.end])):
                    found, done = found + others, last.end
                    break
        return found

    def candidates(self, claim: Claim, vector: Array) -> Candidates:
        clues = self.index.clues(claim.text, self.synonyms(claim.text))
        return Candidates(vector, self.index.vectors, clues)

    def search(self, claim: Claim, vector: Array) -> list[Hit]:
        """The likeliest passages. None repeats an earlier one."""
        scores = self.retriever.rank(self.candidates(claim, vector))
        found: list[Hit] = []
        best = np.argpartition(-scores, min(3 * NEAR, len(scores) - 1))[: 3 * NEAR]
        for number in best[np.lexsort((best, -scores[best]))]:
            passage = self.index[number]
            same = (n for n, (other, _) in enumerate(found) if _repeats(passage, other))
            if (earlier := next(same, None)) is None:
                found.append((passage, float(scores[number])))
            else:
                found[earlier] = found[earlier][0], np.logaddexp(found[earlier][1], scores[number])
        return sorted(found, key=lambda hit: -hit[1])[:NEAR]


def to_read(claim: Claim, hits: list[Hit], most: int = MOST_READ) -> list[Hit]:
    """The best hits, with neighbours as one passage and with the definitions that they need."""
    read: list[Hit] = []
    for passage, rank in (hit for hit in hits[: 2 * most] if hit[1] > hits[0][1] - ENOUGH):
        for number, (earlier, its_rank) in enumerate(read):
            if both := earlier.joined(passage):
                read[number] = both, np.logaddexp(rank, its_rank)
                break
        else:
            read.append((passage, rank))
    found = [passage for passage, _ in hits]
    return [(passage.explained(found, claim.text), rank) for passage, rank in read[:most]]


def _repeats(passage: Passage, earlier: Passage) -> bool:
    is_inside = (
        passage.document == earlier.document and passage.positions[0] in earlier.positions[1:]
    )
    return passage.text == earlier.text or (is_inside and passage.key[-40:].strip() in earlier.text)
