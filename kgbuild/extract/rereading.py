"""One sentence, read again by the grammar with a user's corrections."""

from collections.abc import Iterable, Iterator
from dataclasses import replace as changed

from msgspec.structs import replace

from kgbuild.annotation import Correction, Facts, Mark, Relation, Rule, Term
from kgbuild.document import Sentence
from kgbuild.extract import Analysis, analyse, grammar_of
from kgbuild.extract.draft import Draft, Parts
from kgbuild.extract.labelling import Labelling
from kgbuild.extract.marks import Marking
from kgbuild.extract.relations import overlap
from kgbuild.language.compounds import is_noun
from kgbuild.ontology import Ontology

_PARTS = {"location": "places", "time": "times", "tool": "tools"}
_ARGUMENTS = {"domain": "subjects", "range": "objects"}
Role = tuple[Term, str, Term]
"""An action, a part of its rule, and the term that stands there."""


def _roles(relations: Iterable[Relation]) -> Iterator[Role]:
    for relation in relations:
        if action := relation.action:
            for side, name in _ARGUMENTS.items():
                yield from ((action, name, term) for term in getattr(relation, side))
        elif part := _PARTS.get(relation.kind):
            yield from ((act, part, term) for act in relation.domain for term in relation.range)


def _is_headed_by(part: Term, term: Term) -> bool:
    return term.end in (part.end, (part.head or part).end)


class Rereading:
    def __init__(
        self, sentence: Sentence, facts: Facts, labelling: Labelling, ontology: Ontology
    ) -> None:
        self.sentence, self.facts = sentence, facts
        self.labelling, self.ontology = labelling, ontology
        self.corrections = facts.corrections
        self.analysis = self._analyse(self.corrections)
        self.roles = list(_roles(self.analysis.relations))
        self._of_rules = [c for c in self.corrections if c.kind == "rule"]
        self._add_drafts()

    def _analyse(self, corrections: Iterable[Correction]) -> Analysis:
        markup = Marking.of(self.facts, corrections).markup(self.sentence.text)
        chosen = {c.number for c in self.corrections if c.verdict != "accept"}
        return analyse(self.sentence, markup, self.labelling, self.ontology, chosen)

    def _term(self, mark: Mark) -> Term:
        """The grammar's term for these very words, in dictionary form, or else the words."""
        text = self.sentence.text
        markup = Marking.of(self.facts).markup(text)
        grammar = grammar_of(self.sentence, markup, self.labelling, self.ontology)
        term = grammar.term(mark.start, mark.end)
        if term and term.start == mark.start and (term.end == mark.end or not is_noun(term.label)):
            return term
        return Term(mark.start, mark.end, text.between(mark.start, mark.end))

    def rejected(self) -> Iterator[tuple[int, int]]:
        """The spans of the terms that the user has rejected, and not added again."""
        marks: list[Mark] = []
        for correction in self.corrections:
            if correction.now and correction.kind != "rule":
                back = {(mark.start, mark.end) for mark in correction.marks}
                marks = [mark for mark in marks if (mark.start, mark.end) not in back]
            elif correction.kind == "term":
                marks += correction.marks
        for mark in marks:
            yield from ((span.start, span.end) for span in (mark, self._term(mark)))

    def unstated(self) -> Iterator[Relation]:
        """Span-QA's relations, but for the pairs that the user has had a word on."""
        pairs = [correction.marks for correction in self.corrections if correction.kind == "link"]
        for relation in self.facts.unstated:
            ends = (*relation.domain, *relation.range)
            if not any(all(map(overlap, ends, pair, strict=False)) for pair in pairs):
                yield relation

    def _draft(self, correction: Correction) -> Draft:
        """The clause of a rule's action, by the grammar if it found one, or else by the links."""
        [mark], reading = correction.marks, self.analysis.reading
        for draft in (*reading.drafts, *reading.afterthoughts):
            if draft.action.label and overlap(draft.action, mark):
                return draft
        roles = (Parts.of(part, [term]) for act, part, term in self.roles if overlap(act, mark))
        return Draft(self._term(mark), None, False, sum(roles, Parts()))

    def _add_drafts(self) -> None:
        """Before sentences are joined, so that a proviso or a list finds an added rule."""
        reading = self.analysis.reading
        for position, correction in enumerate(self._of_rules):
            earlier = self._of_rules[:position]
            is_first = not any(overlap(c.marks[0], correction.marks[0]) for c in earlier)
            if correction.verdict == "add" and is_first:
                draft = self._draft(correction)
                reading.drafts = [d for d in reading.drafts if d is not draft]
                reading.afterthoughts = [d for d in reading.afterthoughts if d is not draft]
                draft = changed(draft, modality=correction.modality, negated=False, unled=None)
                reading.afterthoughts.append(draft)

    def rules(self, found: Iterable[Rule]) -> list[Rule]:
        """The grammar's rules, with the user's word on their modality and their links."""
        rules = list(found)
        last = [
            correction
            for position, correction in enumerate(self._of_rules, 1)
            if not any(overlap(c.marks[0], correction.marks[0]) for c in self._of_rules[position:])
        ]
        for correction in last:
            [mark] = correction.marks
            if not correction.now:
                rules = [rule for rule in rules if not overlap(rule.action, mark)]
                continue
            if not any(overlap(rule.action, mark) for rule in rules):
                draft = self._draft(correction)
                rules.append(draft.parts.rule(correction.modality, draft.action))
            rules = [
                replace(rule, modality=correction.modality, correction=correction.number)
                if overlap(rule.action, mark)
                else rule
                for rule in rules
            ]
        return self._relinked(rules) if rules else rules

    def _opposites(self) -> Iterator[Correction]:
        """The corrections with each link and relation word as the user says that it is not."""
        for c in self.corrections:
            if c.kind == "link":
                yield replace(c, was=c.now, now="" if c.verdict == "accept" else c.was)
            elif not {c.was, c.now} & self.labelling.words.keys():
                yield c

    def _denied(self) -> Iterator[Role]:
        """For the links that only the grammar found, whose ends the model may read otherwise."""
        for c in self.corrections:
            if c.kind == "link" and c.was != c.now and (part := (_ARGUMENTS | _PARTS).get(c.was)):
                action, term = (Term(mark.start, mark.end, "") for mark in c.marks)
                yield action, part, term

    def _relinked(self, rules: list[Rule]) -> list[Rule]:
        """A rule's parts are the grammar's, so they must follow the links that the user changed."""
        opposites = tuple(self._opposites())
        if opposites == self.corrections:
            return rules
        before = list(_roles(self._analyse(opposites).relations))
        changes = [role for role in (*self._denied(), *before) if role not in self.roles]
        changes += [role for role in self.roles if role not in before]
        for role in changes:
            action, part, term = role
            for position, rule in enumerate(rules):
                if overlap(rule.action, action):
                    old = getattr(rule, part)
                    new = tuple(other for other in old if not _is_headed_by(other, term))
                    if role in self.roles:
                        new = (*old, term) if new == old else old
                    rules[position] = replace(rule, **{part: new})
        return rules
