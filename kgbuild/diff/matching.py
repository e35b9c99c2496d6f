"""What an amendment did: the rules added, removed and changed between two graphs.

Rules are matched by what they say, never by an IRI, an offset or a file's name.
"""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property

from kgbuild.diff.changes import PARTS, TERMS, Change, Diff, Version
from kgbuild.language.keys import term_key
from kgbuild.view import View

ALIKE = 0.5
"""The share of character pairs that two sentences have in common if one is the other amended."""
MAX_RIVALS = 200
"""How many rules on one action are tried as a rule's new version, so that time stays linear."""

_NUMBER = re.compile("[0-9〇一二三四五六七八九十百千]+")
_LAYOUT = re.compile(r"[\s*_]+")


def _plain(text: str) -> str:
    return _LAYOUT.sub("", unicodedata.normalize("NFKC", text).casefold())


@dataclass(eq=False)
class _Entry:
    """A rule in the form in which it is compared."""

    version: Version
    position: int

    @cached_property
    def text(self) -> str:
        return _plain(self.version.sentence.text)

    @cached_property
    def parts(self) -> tuple[frozenset[str], ...]:
        """A label is the commonest spelling in its store, so terms go by their standard one."""
        return tuple(
            frozenset(_key(_plain(v)) if name in TERMS else _plain(v) for v in values)
            for name in PARTS
            for values in [self.version.parts[name].split("; ")]
        )

    @cached_property
    def pairs(self) -> set[str]:
        return {self.text[n : n + 2] for n in range(len(self.text))}

    @property
    def title(self) -> str:
        """Its headings, without their numbers."""
        return _NUMBER.sub("", _plain(self.version.sentence.section))


_key = cache(term_key)
_Pair = tuple[_Entry, _Entry]


def _entries(view: View) -> list[_Entry]:
    versions = (Version(view.parts(rule), rule.sentence) for rule in view.rules())
    return [_Entry(version, position) for position, version in enumerate(versions)]


class _Matching:
    def __init__(self, old: list[_Entry], new: list[_Entry]) -> None:
        self.old, self.new, self.pairs = old, new, list[_Pair]()

    def take(self, pairs: list[_Pair]) -> None:
        """Each pair, in order, of which both are still free."""
        taken: set[_Entry] = set()
        for pair in pairs:
            if taken.isdisjoint(pair):
                taken.update(pair)
                self.pairs.append(pair)
        self.old, self.new = ([e for e in side if e not in taken] for side in (self.old, self.new))

    def equal(self, key: Callable[[_Entry], Hashable]) -> None:
        waiting: dict[Hashable, deque[_Entry]] = defaultdict(deque)
        for entry in self.new:
            waiting[key(entry)].append(entry)
        self.take([(e, waiting[key(e)].popleft()) for e in self.old if waiting[key(e)]])

    def similar(self, key: Callable[[_Entry], Hashable]) -> None:
        rivals, seen, scored = defaultdict(list), Counter[Hashable](), []
        for entry in self.new:
            rivals[key(entry)].append(entry)
        for a in self.old:
            first = max(0, min(seen[key(a)] - MAX_RIVALS // 2, len(rivals[key(a)]) - MAX_RIVALS))
            seen[key(a)] += 1
            for b in rivals[key(a)][first : first + MAX_RIVALS]:
                alike = 2 * len(a.pairs & b.pairs) / (len(a.pairs) + len(b.pairs))
                if alike >= ALIKE and _is_amended(a, b):
                    scored.append((len(_differences(a, b)) - 4 * alike, (a, b)))
        self.take([pair for _, pair in sorted(scored, key=lambda item: item[0])])


def _differences(old: _Entry, new: _Entry) -> tuple[str, ...]:
    return tuple(name for name, a, b in zip(PARTS, old.parts, new.parts, strict=True) if a != b)


def _is_amended(old: _Entry, new: _Entry) -> bool:
    """Short rules look alike by their endings, so most of who, what and where must be kept."""
    changed = {*_differences(old, new)}.intersection(TERMS)
    stated = {name for name in TERMS if old.version.parts[name] and new.version.parts[name]}
    return len(changed & stated) <= len(stated - changed)


def compare(old: View, new: View) -> Diff:
    """Changed and added rules in the new text's order, then removed ones in the old text's."""
    matching = _Matching(_entries(old), _entries(new))
    # A rule may stand in several places, so those that stayed in theirs go first.
    matching.equal(lambda e: (e.parts, e.text, e.title, e.version.sentence.document))
    matching.equal(lambda e: (e.parts, e.text, e.title))
    matching.equal(lambda e: (e.parts, e.text))
    same = len(matching.pairs)
    matching.equal(lambda e: (e.parts, e.title))
    matching.similar(lambda e: e.parts[PARTS.index("action")])
    matching.equal(lambda e: e.parts)
    changes = {
        b.position: Change(a.version, b.version, _differences(a, b) or ("wording",))
        for a, b in matching.pairs[same:]
    }
    changes |= {entry.position: Change(None, entry.version) for entry in matching.new}
    removed = [Change(entry.version, None) for entry in matching.old]
    return Diff((*(changes[position] for position in sorted(changes)), *removed), same)
