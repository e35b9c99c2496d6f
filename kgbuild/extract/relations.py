"""Turns ontology-style markup into relations, and ties them to the sentence's rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from kgbuild.annotation import Facts, Mark, Relation, Rule, Subclass, Term
from kgbuild.extract.labelling import Labelling
from kgbuild.markup import Link, Markup
from kgbuild.text import Text

_ADJUNCTS = {"time": "times", "tool": "tools"}


def _unique(terms: Sequence[Term]) -> tuple[Term, ...]:
    return tuple({term.label: term for term in terms}.values())


def overlap(a: Term | Mark, b: Term | Mark) -> bool:
    return a.start < b.end and b.start < a.end


class MarkupGraph:
    """A sentence's mentions and links. `terms` has None for each relation word, and `things`
    are the terms that name no action."""

    def __init__(
        self, markup: Markup, terms: Sequence[Term | None], things: set[Term], labelling: Labelling
    ) -> None:
        self.markup, self.terms, self.things, self.labelling = markup, terms, things, labelling
        self.links: dict[tuple[int, str], list[Link]] = defaultdict(list)
        for link in markup.links:
            self.links[link.source, link.label].append(link)

    def resolve(self, index: int) -> list[Term]:
        """A relation word that is another's argument stands for its own domain."""
        if term := self.terms[index]:
            return [term]
        return [t for link in self.links[index, "domain"] if (t := self.terms[link.target])]

    def arguments(self, index: int, label: str) -> tuple[Term, ...]:
        found = [term for link in self.links[index, label] for term in self.resolve(link.target)]
        return _unique([term for term in found if term != self.terms[index]])

    def is_given(self, link: Link) -> bool:
        return self.labelling.is_given or bool(link.correction)

    def subclasses(self) -> Iterator[Subclass]:
        for link in filter(self.is_given, self.markup.links):
            sub, parent = self.terms[link.source], self.terms[link.target]
            if sub and parent and self.labelling.kind_of(link.label) == "subclass":
                yield Subclass(sub, parent, "correction" if link.correction else "annotation")

    def relations(self, text: Text) -> Iterator[Relation]:
        for index, mention in enumerate(self.markup.mentions):
            domain, range_ = self.arguments(index, "domain"), self.arguments(index, "range")
            range_ = tuple(term for term in range_ if term not in domain)
            action = self.terms[index]
            kind = "act" if action else self.labelling.words.get(mention.label)
            if action and action in self.things and (domain or range_):
                # A thing does nothing to its arguments, so the link says only that they belong.
                kind, domain, range_, action = "related", (action,), domain + range_, None
            if kind and (domain or range_):
                links = self.links[index, "domain"] + self.links[index, "range"]
                confidence = min(link.confidence for link in links)
                span = (
                    (action.start, action.end) if action else text.span(mention.start, mention.end)
                )
                used = (x for x in links if set(self.resolve(x.target)) & {*domain, *range_})
                numbers = [link.correction for link in used] + [mention.correction] * (not action)
                relation = Relation(kind, *span, domain, range_, action, confidence=confidence)
                yield replace(relation, correction=max(numbers, default=0))
        for link in self.markup.links:
            kind = self.labelling.kind_of(link.label)
            if kind == "subclass":
                # A model's are wrong too often for rules to be inherited along them.
                kind = None if self.is_given(link) else "related"
            domain, range_ = _unique(self.resolve(link.source)), _unique(self.resolve(link.target))
            if kind and domain and range_ and domain[0].label != range_[0].label:
                start, end = (
                    min(t.start for t in domain + range_),
                    max(t.end for t in domain + range_),
                )
                relation = Relation(kind, start, end, domain, range_, confidence=link.confidence)
                yield replace(relation, correction=link.correction)


def _with_adjuncts(relations: list[Relation]) -> list[Relation]:
    """A time or tool becomes a property of the act that it modifies."""
    acts = {r.action: r for r in relations if r.action}
    others = [r for r in relations if not r.action]
    for relation in others:
        if (name := _ADJUNCTS.get(relation.kind)) and relation.range:
            for term in relation.domain:
                new = Relation(
                    "act", term.start, term.end, action=term, confidence=relation.confidence
                )
                act = acts.get(term, new)
                acts[term] = replace(act, **{name: _unique(getattr(act, name) + relation.range)})
    return [*acts.values(), *others]


def _in_rules(relation: Relation, rules: Sequence[Rule]) -> Iterator[Relation]:
    """One relation for each rule whose action it describes, since their modalities may differ."""
    side = next(
        (
            name
            for name in ("domain", "range")
            if any(overlap(term, rule.action) for term in getattr(relation, name) for rule in rules)
        ),
        None,
    )
    if side is None:
        yield relation
        return
    rest = getattr(relation, side)
    for position, rule in enumerate(rules):
        if any(overlap(term, rule.action) for term in getattr(relation, side)):
            rest = tuple(term for term in rest if not overlap(term, rule.action))
            yield replace(relation, rule=position, **{side: (rule.action,)})
    if rest:
        yield replace(relation, **{side: rest})


def states(known: Relation, new: Relation) -> bool:
    """Whether a relation has the kind and the one pair of another, in either direction."""
    [a], [b] = new.domain, new.range
    return known.kind == new.kind and any(
        (overlap(c, a) and overlap(d, b)) or (overlap(c, b) and overlap(d, a))
        for c, d in product(known.domain, known.range)
    )


def with_unstated(facts: Facts, found: Iterable[Relation]) -> Facts:
    tied = (part for relation in found for part in _in_rules(relation, facts.rules))
    return replace(facts, relations=(*facts.relations, *tied))


def tie_to_rules(relations: list[Relation], rules: Sequence[Rule]) -> tuple[Relation, ...]:
    found = _with_adjuncts(relations)
    acts = [r for r in found if r.action]
    relations = [part for r in found if not r.action for part in _in_rules(r, rules)]
    relations += [
        r for r in acts if not any(overlap(r.action or rule.action, rule.action) for rule in rules)
    ]
    # The rule knows its subject across clauses and lists, where the model sees one sentence.
    for position, rule in enumerate(rules):
        action = rule.action
        act = Relation("act", action.start, action.end)
        act = next((r for r in acts if r.action and overlap(r.action, action)), act)
        relations.append(
            replace(
                act,
                action=action,
                domain=rule.subjects or act.domain,
                range=rule.objects or act.range,
                times=rule.times or act.times,
                tools=rule.tools or act.tools,
                rule=position,
            )
        )
        located = [
            t for r in relations if r.kind == "location" and r.rule == position for t in r.range
        ]
        if places := tuple(p for p in rule.places if not any(overlap(p, t) for t in located)):
            relations.append(
                Relation("location", action.start, action.end, (action,), places, rule=position)
            )
    return tuple(dict.fromkeys(relations))
