"""From a classifier's candidates to the relations that hold, and to scores."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.markup import Link, Markup
from kgbuild.progress import Report
from kgbuild.scores import Task, compare_links
from kgbuild.spanqa.classifier import LIKELY, Classifier
from kgbuild.spanqa.decision import EITHER, Candidate, Decision
from kgbuild.spanqa.marked import Marked
from kgbuild.spanqa.relations import OTHER

log = logging.getLogger(__name__)

_STEP = 200
"""Sentences between two reports of progress."""


class Finding(Struct, frozen=True):
    label: str
    probability: float
    roles: dict[str, str]
    """The term in each role."""


class Classification(Struct, frozen=True):
    label: str
    """The likeliest relation with its direction, such as Cause-Effect(e2,e1), or Other."""
    probability: float
    relations: list[Finding]
    """All that hold, the likeliest first."""


class Weighed(NamedTuple):
    sentence: Markup
    candidates: list[Candidate]
    decision: Decision

    def links(self) -> list[Link]:
        """The likeliest first, but last those with no example, which only questions speak for."""
        links = []
        for is_taught, decision in ((True, self.decision), (False, EITHER)):
            own = (c for c in self.candidates if c.is_taught == is_taught)
            found = (Link(*c.terms, c.name, decision.probability(c.odds)) for c in own)
            links += sorted(found, key=lambda link: -link.confidence)
        return links

    def holding(self) -> list[list[Link]]:
        """The relations of each pair that has any. One relation has one direction."""
        pairs: dict[frozenset[int], dict[str, Link]] = defaultdict(dict)
        for link in self.links():
            if link.confidence > self.decision.threshold:
                pairs[frozenset((link.source, link.target))].setdefault(link.label, link)
        return [list(links.values()) for links in pairs.values()]

    def best(self) -> Markup:
        return replace(self.sentence, links=tuple(links[0] for links in self.holding()))


def weigh(
    classifier: Classifier,
    sentences: Sequence[Markup],
    likely: float = LIKELY,
    report: Report = lambda share: None,
) -> Iterator[Weighed]:
    for start in range(0, len(sentences), _STEP):
        step = sentences[start : start + _STEP]
        for sentence, candidates in zip(step, classifier.weigh(step, likely), strict=True):
            yield Weighed(sentence, candidates, classifier.decision(language_of(sentence.text)))
        report((start + len(step)) / len(sentences))


def classification(classifier: Classifier, marked: Marked, weighed: Weighed) -> Classification:
    terms = [marked.markup.text[m.start : m.end] for m in marked.markup.mentions]
    found = []
    for link in (link for links in weighed.holding() for link in links):
        first, second = classifier.relations[link.label].roles
        roles = {first: terms[link.source], second: terms[link.target]}
        found.append(Finding(marked.label(link), round(link.confidence, 4), roles))
    if found:
        return Classification(found[0].label, found[0].probability, found)
    nearest = max(link.confidence for link in weighed.links())
    return Classification(OTHER, round(1 - nearest, 4), [])


def task_of(weighed: Iterable[Weighed], decision: Decision | None = None) -> Task:
    """By their own decisions, or all by one."""
    decided = [w._replace(decision=decision or w.decision) for w in weighed]
    return compare_links([w.sentence for w in decided], [w.best() for w in decided])


def score(
    classifier: Classifier, gold: Sequence[Markup], exhaustive: bool = False
) -> dict[str, Task]:
    """A task for each language, since each has its own relations."""
    known, languages = set(classifier.description.seen), defaultdict(list)
    if seen := sum(digest(sentence.text) in known for sentence in gold):
        log.warning("The model was trained on %d of these %d sentences.", seen, len(gold))
    for weighed in weigh(classifier, gold, 0 if exhaustive else LIKELY):
        languages[f"relations ({language_of(weighed.sentence.text)})"].append(weighed)
    return {name: task_of(own) for name, own in languages.items()}
