"""Classes of the backbone that a term may be. They are offered, and never asserted."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import fuzz, process

from kgbuild.graph.nodes import describe, node, text
from kgbuild.graph.terms import Concept, Terms
from kgbuild.language.compounds import heads
from kgbuild.ontology import Ontology
from kgbuild.ontology.backbone import name_key, words

SIMILAR = 88
"""The share of characters, in percent, that two names must have in common."""
HABIT = 0.2
"""The share of names that must end in one word, for it to be the backbone's way of naming."""


class _Matcher:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.backbone = ontology, ontology.backbone
        self.keys = sorted(self.backbone.keyed)
        self.stems = defaultdict(set)
        endings = Counter(words(name)[-1] for name, _ in self.backbone.names)
        for name, iri in self.backbone.names:
            *stem, ending = words(name)
            if endings[ending] >= HABIT * len(self.backbone.names):
                self.stems[name_key(" ".join(stem))].add(iri)

    def offers(self, concept: Concept) -> Iterator[tuple[str, set[str]]]:
        """Each reason with its classes, the best first."""
        for name in concept.names:
            found = self.backbone.candidates(name)
            yield "ambiguous" if len(found) > 1 or concept.is_homograph else "conflict", found
        for name in filter(None, map(self.ontology.named, concept.names)):
            for synonym in self.ontology.labels(name):
                yield "synonym", self.backbone.candidates(synonym)
        key = name_key(concept.label)
        for near, _, _ in process.extract(
            key, self.keys, scorer=fuzz.ratio, score_cutoff=SIMILAR, limit=3
        ):
            if near[:1] == key[:1] and not concept.is_homograph:  # Driver is no river, nor drive.
                yield "spelling", self.backbone.keyed[near]
        # FogCondition may be fog. A word that opens many names, such as Road, is none of them.
        if key and len(longer := self.stems.get(key, set())) == 1:
            yield "prefix", longer
        narrowed = map(self.backbone.candidates, heads(concept.label, concept.language))
        yield "head", next(filter(None, narrowed), set())


_matcher = lru_cache(maxsize=1)(_Matcher)


def matches(terms: Terms, iri: str, concept: Concept, above: set[str]) -> Iterator[str]:
    reasons: dict[str, str] = {}
    for reason, classes in _matcher(terms.ontology).offers(concept):
        reasons = dict.fromkeys(classes - above, reason) | reasons
    for candidate, reason in sorted(reasons.items()):
        yield describe(
            node(terms.iris.link("match", iri, candidate)),
            "a kg:Match",
            term=node(iri),
            candidate=node(candidate),
            method=text(reason),
            sentence=node(concept.sentence),
        )
