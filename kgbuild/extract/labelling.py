"""What the labels of one model, or of one annotated corpus, mean in the graph."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kgbuild.annotation import Labels
from kgbuild.ontology import Ontology
from kgbuild.pipeline import Scheme

ROLES = ("domain", "range")


@dataclass(frozen=True)
class Labelling:
    words: Mapping[str, str]
    """The kind of relation that each label of a relation word states."""
    links: Mapping[str, str]
    classes: Mapping[str, str]
    """The ontology's class for each label of a term."""
    is_given: bool = False
    """Whether the markup is a user's own annotation, to be taken as it is."""

    @classmethod
    def fitting(
        cls,
        types: Collection[str],
        links: Collection[str],
        scheme: Scheme,
        ontology: Ontology,
        is_given: bool = False,
    ) -> Labelling:
        """Another scheme may use a few of the pipeline's labels in senses of its own."""
        words = scheme.words if any(role in links for role in ROLES) else {}
        known = sum(label in ontology.tagged or label in words for label in types)
        classes = ontology.tagged if 2 * known > len(types) else {}
        return cls(words, scheme.links, classes, is_given)

    @classmethod
    def of(cls, labels: Labels, ontology: Ontology, is_given: bool = False) -> Labelling:
        scheme = Scheme(labels.word_kinds, labels.link_kinds)
        return cls.fitting(labels.types, labels.links, scheme, ontology, is_given)

    def kind_of(self, link: str) -> str | None:
        """A direct link that the pipeline does not know is a kind of relation of its own."""
        return None if link in ROLES else self.links.get(link.lower(), link)
