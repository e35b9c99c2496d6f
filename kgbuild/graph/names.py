"""A user's word on names: which are the same, which are different, and which class one is."""

import tomllib
from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest, local_name
from kgbuild.language.script import plain
from kgbuild.ontology import Ontology

_Name = Annotated[str, Meta(pattern=r"\S")]
_Group = Annotated[list[_Name], Meta(min_length=2)]


class NamesFile(Struct, forbid_unknown_fields=True):
    same: list[_Group] = []
    different: list[_Group] = []
    classes: dict[_Name, str] = {}


class Merge(Struct, frozen=True, tag=True):
    """A correction: two names are one term, with the first one's label, or are two."""

    number: int
    verdict: Literal["merge", "separate"]
    names: tuple[str, str]


class Names:
    """Gives each label a key, the end of its IRI, which the labels of one term share."""

    def __init__(self, file: NamesFile, merges: Sequence[Merge] = ()) -> None:
        for merge in merges:
            file = Names(file)._after(merge, file.classes)
        pairs = [pair for group in file.different for pair in combinations(map(plain, group), 2)]
        self.file, self._pairs, self.merges = file, pairs, merges
        self._split = {b.lower() for a, b in pairs if local_name(a) == local_name(b)}
        """Spellings that the dictionary would join with another."""
        self._same: dict[str, str] = {}
        self.aliases: dict[str, list[str]] = {}
        """The names of each term that has several, with its label first."""
        for group in ([*map(plain, group)] for group in file.same):
            key = self._spelling(group[0])
            for name in group:
                if self._same.setdefault(self._spelling(name), key) != key:
                    raise ValueError(f"{name} is in two groups of `same`; make them one")
            self.aliases.setdefault(key, []).extend(group)
        for one, other in pairs:
            if self.key(one) == self.key(other):
                raise ValueError(f"{one} and {other} are both the same and different")
        self.apart = {(self.key(a), self.key(b)) for pair in pairs for a, b in (pair, pair[::-1])}
        self.separated = {self.key(name): name for pair in pairs for name in pair}
        self.classes = {self.key(plain(name)): iri for name, iri in file.classes.items()}

    @classmethod
    def parse(cls, source: str, text: str, merges: Sequence[Merge] = ()) -> Names:
        try:
            return cls(msgspec.convert(tomllib.loads(text), NamesFile), merges)
        except ValueError as error:
            raise KgbuildError(f"{source}: {error}. See docs/names.md for the format.") from error

    def check(self, source: str, ontology: Ontology) -> None:
        if unknown := sorted(set(self.classes.values()) - ontology.classes):
            raise KgbuildError(
                f"{source}: the ontology has no class {', '.join(unknown)}. Give --names a file "
                "with each class's whole IRI, as `kgbuild query matches` shows it."
            )

    def _after(self, merge: Merge, classes: dict[str, str]) -> NamesFile:
        """The file as a correction leaves it: the later word outranks the earlier."""
        one, other = map(plain, merge.names)
        groups, pairs = dict(self.aliases), self._pairs
        if merge.verdict == "merge":
            keys = {self.key(one), self.key(other)}
            pairs = [pair for pair in pairs if set(map(self.key, pair)) != keys]
            joined = [*groups.pop(self.key(one), [one]), *groups.pop(self.key(other), [other])]
            groups[one] = list(dict.fromkeys(joined))
        else:
            pairs = [*pairs, (one, other)]
            # Two spellings of one word part by their letters alone.
            spelling = str.lower if local_name(one) == local_name(other) else self._spelling
            group = groups.get(self.key(one), [])
            groups[self.key(one)] = [name for name in group if spelling(name) != spelling(other)]
        return NamesFile([g for g in groups.values() if len(g) > 1], [*map(list, pairs)], classes)

    def _entries(self) -> set[tuple[str, tuple[str, ...]]]:
        return {
            *(("same", tuple(group)) for group in self.aliases.values()),
            *(("different", pair) for pair in self._pairs),
            *((self.classes[self.key(plain(name))], (name,)) for name in self.file.classes),
        }

    def differences(self, other: Names) -> set[str]:
        """The keys, and the dictionary's own, of the labels that the two may treat differently."""
        labels = {plain(n) for _, names in self._entries() ^ other._entries() for n in names}
        both = (self, other)
        labels |= {a for n in both for label in labels for a in n.aliases.get(n.key(label), ())}
        return {key(label) for key in (local_name, self.key, other.key) for label in labels}

    def _spelling(self, label: str) -> str:
        name = local_name(label)
        return f"{name}-as-{digest(label.lower())}" if label.lower() in self._split else name

    def key(self, label: str) -> str:
        name = self._spelling(label)
        return self._same.get(name, name)
