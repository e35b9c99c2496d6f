"""The IRIs of a store's own things, under its base."""

from dataclasses import dataclass
from functools import cached_property

from kgbuild.language.keys import digest, exact_name
from kgbuild.vocabulary import HEADER, expand


@dataclass(frozen=True)
class Iris:
    base: str

    @cached_property
    def _terms(self) -> str:
        return expand(":", self.base)

    @cached_property
    def _facts(self) -> str:
        return expand("id:", self.base)

    @property
    def graph(self) -> str:
        return self.base + HEADER

    def local(self, iri: str) -> str:
        return iri.removeprefix(self.base)

    def term(self, name: str) -> str:
        return self._terms + name

    def fact(self, *parts: object) -> str:
        return self._facts + "-".join(map(str, parts))

    def link(self, kind: str, *parts: str) -> str:
        """For a fact about other IRIs. Its end is the same under any base."""
        return self.fact(kind, digest(" ".join(map(self.local, parts))))

    def document(self, document: str) -> str:
        return self.fact("document", digest(document))

    def sentence(self, document: str, start: int) -> str:
        return self.fact("sentence", digest(document), start)

    def kind(self, label: str) -> str:
        """The property for a model's own label of relations."""
        return self.fact(f"kind/{exact_name(label)}")

    def type(self, label: str) -> str:
        """The class for a model's own label of terms."""
        return self.fact(f"type/{exact_name(label)}")

    @cached_property
    def declared(self) -> tuple[str, str]:
        """How kinds and types start: whatever uses one declares it."""
        return self.fact("kind/"), self.fact("type/")
