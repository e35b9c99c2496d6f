"""Takes rejected terms out of a sentence's facts, whatever put them there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from kgbuild.annotation import Facts, Quantity, Relation, Rule, Term

_RULE_PARTS = ("subjects", "objects", "places", "times", "tools")
_RELATION_PARTS = ("domain", "range", "times", "tools")


@dataclass(frozen=True)
class Rejected:
    spans: set[tuple[int, int]]

    def _term(self, term: Term | None) -> Term | None:
        """A phrase that is rejected leaves what it narrows: 運転者 for バスの運転者."""
        if term is None:
            return None
        head = self._term(term.head)
        if (term.start, term.end) in self.spans:
            return head
        return replace(term, head=head, of=self._terms(term.of))

    def _terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(filter(None, map(self._term, terms))))

    def _whole(self, term: Term) -> Term | None:
        return None if (term.start, term.end) in self.spans else self._term(term)

    def _quantities(self, quantities: Iterable[Quantity]) -> tuple[Quantity, ...]:
        return tuple(replace(q, measures=self._term(q.measures)) for q in quantities)

    def rules(self, rules: Iterable[Rule]) -> Iterator[Rule]:
        for rule in rules:
            if action := self._term(rule.action):
                parts = {name: self._terms(getattr(rule, name)) for name in _RULE_PARTS}
                quantities = self._quantities(rule.quantities)
                yield replace(rule, action=action, quantities=quantities, **parts)

    def relations(self, relations: Iterable[Relation]) -> Iterator[Relation]:
        for old in relations:
            parts = {name: self._terms(getattr(old, name)) for name in _RELATION_PARTS}
            new = replace(old, action=self._term(old.action), **parts)
            has_sides = bool(new.domain) == bool(old.domain) and bool(new.range) == bool(old.range)
            if (new.action and any(parts.values())) if old.action else has_sides:
                yield new

    def others(self, facts: Facts) -> Facts:
        """For all but rules and relations, which are tied to each other afterwards."""
        return replace(
            facts,
            tags=tuple(replace(t, term=term) for t in facts.tags if (term := self._whole(t.term))),
            quantities=self._quantities(facts.quantities),
            subclasses=tuple(
                replace(link, sub=sub, super=parent)
                for link in facts.subclasses
                if (sub := self._whole(link.sub)) and (parent := self._whole(link.super))
            ),
            names=tuple(
                replace(name, full=name.full and self._whole(name.full))
                for name in facts.names
                if self._whole(name.term)
            ),
        )
