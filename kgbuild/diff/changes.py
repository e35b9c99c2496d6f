"""The result of a comparison, and how it is written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import groupby

from kgbuild.view import Sentence, headline

TERMS = ("subject", "action", "object", "place")
PARTS = ("modality", *TERMS, "condition", "exception", "manner", "quantity")
_VALUES = (*PARTS, *Sentence.columns)


@dataclass(frozen=True)
class Version:
    """A rule as one store has it."""

    parts: dict[str, str]
    sentence: Sentence


@dataclass(frozen=True)
class Change:
    old: Version | None
    new: Version | None
    fields: tuple[str, ...] = ()
    """The parts that differ, or `wording` if only the sentence does."""

    @property
    def kind(self) -> str:
        return "changed" if self.old and self.new else "added" if self.new else "removed"

    @property
    def latest(self) -> Version:
        return next(filter(None, (self.new, self.old)))


@dataclass(frozen=True)
class Diff:
    """Iterates over its changes, and is false if there are none."""

    changes: tuple[Change, ...]
    unchanged: int
    columns = ("change", "fields", *_VALUES, *(f"old_{name}" for name in _VALUES))

    def __iter__(self) -> Iterator[Change]:
        return iter(self.changes)

    def __len__(self) -> int:
        return len(self.changes)

    def lines(self) -> Iterator[str]:
        """The rules of one sentence stand together, above it."""

        def sentences(change: Change) -> list[Sentence | None]:
            return [version.sentence if version else None for version in (change.old, change.new)]

        for (before, after), changes in groupby(self.changes, sentences):
            for change in changes:
                yield f"{change.kind:8}{headline(change.latest.parts)}"
                yield from (f"          {line}" for line in _details(change))
            yield from (f"  {mark} {s}" for mark, s in (("-", before), ("+", after)) if s)
            yield ""
        counts = Counter(change.kind for change in self.changes)
        kinds = (f"{counts[kind]:,} {kind}" for kind in ("added", "removed", "changed"))
        yield f"Rules: {', '.join(kinds)}, {self.unchanged:,} unchanged."

    def rows(self) -> Iterator[dict[str, str | int]]:
        """A removed rule has its old values. Only a changed one has those that start `old_`."""
        for change in self.changes:
            old = _values(change.old) if change.old and change.new else {}
            yield {
                "change": change.kind,
                "fields": "; ".join(change.fields),
                **_values(change.latest),
                **{f"old_{name}": value for name, value in old.items()},
            }


def _values(version: Version) -> dict[str, str | int]:
    return dict(zip(_VALUES, [*version.parts.values(), *astuple(version.sentence)], strict=True))


def _details(change: Change) -> Iterator[str]:
    if not (change.old and change.new):
        limits = list(change.latest.parts.items())[PARTS.index("condition") :]
        yield from (f"{name}: {value}" for name, value in limits if value)
        return
    for name in change.fields:
        if name in PARTS:
            before, after = (v.parts[name] or "(none)" for v in (change.old, change.new))
            yield f"{name}: {before} → {after}"
        else:
            yield "only its wording"
