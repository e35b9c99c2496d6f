"""Numbered provisions, and the references to them. A doubtful reference is left out."""

from kgbuild.annotation import Reference
from kgbuild.document import Document
from kgbuild.extract.references.english import Rules
from kgbuild.extract.references.japanese import citations
from kgbuild.extract.references.provisions import Provisions


def references(document: Document) -> list[tuple[str, tuple[Reference, ...]]]:
    """For each sentence, the provision that it is part of and the references that it makes."""
    provisions, rules = Provisions(document.sentences), Rules(document)
    return [
        (rules.numbers[position] or provisions.name(position), (*found, *rules.cited(position)))
        for position, found in enumerate(citations(provisions))
    ]
