"""One document's sentences, mentions, rules, relations and quantities, as Turtle."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from kgbuild.annotation import Facts, Phrase, Quantity, Reference, Relation, Rule, Term
from kgbuild.graph.corrections import correction_line, origin
from kgbuild.graph.nodes import Turtle, describe, each, node, number, text
from kgbuild.graph.parts import Targets
from kgbuild.graph.scope import Scope
from kgbuild.language import en, ja
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.vocabulary import property_name

Span = Term | Phrase | Quantity | Relation | Reference
_ASKS_FOR_IT = ("obligation", "recommendation")
_NARROWED, _EVERYONE = {*ja.words("narrowed"), *en.words("narrowed")}, en.words("everyone")


def _joined(values: Iterable[str]) -> Turtle | None:
    return text("; ".join(dict.fromkeys(values)))


def _narrowed(rule: Rule) -> Iterator[Term]:
    """The generic words that stand for only some people or places."""
    for term in rule.subjects + rule.places:
        is_limited = any(phrase.start <= term.start < phrase.end for phrase in rule.conditions)
        if term.label in _NARROWED or (is_limited and term.label in _EVERYONE):
            yield term


class DocumentGraph:
    def __init__(self, scope: Scope, labels: Callable[[str], str], targets: Targets) -> None:
        """`labels` and `targets` are all that it takes from other documents."""
        self.scope, self.labels, self.targets = scope, cache(labels), targets
        self.annotation, self.iris = scope.annotation, (iris := scope.terms.iris)
        self.iri, self.digest = iris.document(scope.document), digest(scope.document)
        self.starts = [facts.start for facts in self.annotation.sentences]
        self.sentences = [node(iris.sentence(scope.document, start)) for start in self.starts]
        self.mark = cache(lambda iri: digest(iris.local(iri))[:4])

    def fact(self, kind: str, first: object, *rest: object) -> Turtle:
        return node(self.iris.fact(kind, self.digest, first, *rest))

    def term(self, term: Term) -> Turtle:
        return node(self.scope.of(term))

    def label(self, term: Term) -> str:
        return self.labels(self.scope.of(term))

    def position(self, offset: int) -> int:
        return max(bisect_right(self.starts, offset) - 1, 0)

    def located(self, span: Span) -> str:
        """A part that a rule inherits points to its own sentence, not to the rule's."""
        start, end = span.start, span.end
        place = f"kg:sentence {self.sentences[self.position(start)]};kg:start {start};kg:end {end}"
        return (
            f"{place};kg:text {quote}"
            if (quote := text(self.annotation.text[start:end]))
            else place
        )

    def header(self) -> str:
        sentences = self.annotation.sentences
        return describe(
            node(self.iri),
            "a kg:Document",
            name=text(self.scope.document),
            model=text(self.annotation.model),
            sentenceCount=len(sentences),
            relationCount=sum(len(facts.relations) for facts in sentences),
            ruleCount=sum(len(facts.rules) for facts in sentences),
            quantityCount=len({self.quantity_node(q) for f in sentences for q in f.quantities}),
        )

    def sentence(self, position: int) -> Iterator[str]:
        sentence, facts = self.sentences[position], self.annotation.sentences[position]
        yield describe(
            sentence,
            "a kg:Sentence",
            document=node(self.iri),
            page=facts.page,
            start=facts.start,
            end=facts.end,
            text=text(self.annotation.text[facts.start : facts.end]),
            section=text(" > ".join(facts.section)),
            provision=text(facts.provision),
            leadIn=None if facts.lead_in is None else self.sentences[facts.lead_in],
        )
        tags = {tag.term: tag for tag in facts.tags}
        for term, iri in self.scope.mentions[position].items():
            tag = tags.get(term)
            yield describe(
                self.fact("mention", term.start, term.end, self.mark(iri)),
                f"a kg:Mention;kg:term {node(iri)}",
                self.located(term),
                *([origin(tag.correction)] if tag and tag.correction else ()),
                confidence=number(tag.confidence) if tag else None,
            )
        for correction in facts.corrections:
            name = self.fact("correction", facts.start, correction.number)
            yield correction_line(name, correction, sentence, self.annotation.text)
        for short in facts.names:
            if short.full and (full := self.term(short.term)) == self.term(short.full):
                name = self.fact("abbreviation", short.term.start)
                yield describe(name, "a kg:Abbreviation", self.located(short.term), standsFor=full)
        for reference in facts.references:
            if ends := self.ends(reference):
                name, place = self.fact("reference", reference.start), self.located(reference)
                yield describe(name, "a kg:Reference", place, refersTo=ends[0], through=ends[1])
        yield from map(self.quantity, facts.quantities)
        for count, rule in enumerate(facts.rules):
            yield from self.rule(self.fact("rule", facts.start, count), rule, sentence, facts)
        for count, relation in enumerate(facts.relations):
            yield from self.relation(count, relation, facts)

    def ends(self, reference: Reference) -> list[Turtle]:
        """The first and last sentences of what is cited, if the store has it."""
        if reference.sentences:
            return [self.sentences[position] for position in reference.sentences]
        found = self.targets.get(reference.file, {}).get(reference.provision)
        return [node(self.iris.sentence(found[0], start)) for start in found[1:]] if found else []

    def quantity_node(self, quantity: Quantity) -> Turtle:
        # The two bounds of a range share their span.
        return self.fact("quantity", quantity.start, "min" if ">" in quantity.comparator else "max")

    def quantity(self, quantity: Quantity) -> str:
        return describe(
            self.quantity_node(quantity),
            "a kg:Quantity",
            self.located(quantity),
            value=number(quantity.value),
            unit=text(quantity.unit),
            comparator=text(quantity.comparator),
            measures=self.term(quantity.measures) if quantity.measures else None,
            method=text("grammar"),
        )

    def rule(self, name: Turtle, rule: Rule, sentence: Turtle, facts: Facts) -> Iterator[str]:
        summary = [*map(self.label, rule.subjects), self.label(rule.action)]
        # 酒を飲んで narrows what a prohibition covers, but 直ちに is part of what a duty asks.
        manners = rule.manners if rule.modality in _ASKS_FOR_IT else ()
        conditions = rule.conditions + (() if manners else rule.manners)
        roles, parts = (
            {"condition": conditions, "exception": rule.exceptions, "manner": manners},
            [],
        )
        for role, phrases in roles.items():
            ordered = sorted(phrases, key=lambda phrase: phrase.start)
            parts += each(f"kg:{role}Text", [_joined(phrase.text for phrase in ordered)])
            for phrase in ordered:
                parts.append(f"kg:{role} {(part := self.fact('phrase', phrase.start, phrase.end))}")
                yield describe(part, "a kg:Phrase", self.located(phrase))
        yield describe(
            name,
            "a kg:Rule",
            *each("rdfs:label", [text(f"{rule.modality}: {' '.join(summary)}", facts.language)]),
            *each("kg:subject", map(self.term, rule.subjects)),
            *each("kg:object", map(self.term, rule.objects)),
            *each("kg:place", map(self.term, rule.places)),
            *each("kg:narrows", map(self.term, _narrowed(rule))),
            *each("kg:quantity", map(self.quantity_node, rule.quantities)),
            *parts,
            origin(rule.correction, "grammar"),
            modality=text(rule.modality),
            action=self.term(rule.action),
            objectText=_joined(map(self.label, rule.objects)),
            placeText=_joined(map(self.label, rule.places)),
            sentence=sentence,
        )

    def relation(self, count: int, relation: Relation, facts: Facts) -> Iterator[str]:
        action, rule = relation.action, relation.rule
        is_core = relation.kind in self.scope.terms.ontology.relations
        name = self.fact(relation.kind if is_core else "relation", facts.start, count)
        kind = Turtle(f"kg:{relation.kind}") if is_core else node(self.iris.kind(relation.kind))
        word = property_name(relation.kind) or relation.kind
        if word != relation.kind:
            self.scope.terms.ontology.check_property(relation.kind)
            kind = node(relation.kind)
        label = text(word, language_of(word))
        method = relation.method or ("grammar" if relation.confidence is None else "model")
        under = "a owl:ObjectProperty;rdfs:subPropertyOf"
        if not is_core:
            yield describe(kind, f"{under} kg:relation", *each("rdfs:label", [label]))
        parts = each("rdfs:label", [text(self.label(action), facts.language) if action else label])
        if relation.times or relation.tools:
            parts += each("kg:TIME", map(self.term, relation.times))
            parts += each("kg:TOOL", map(self.term, relation.tools))
        for side, terms in (("domain", relation.domain), ("range", relation.range)):
            classes = list(dict.fromkeys(map(self.term, terms)))
            if len(classes) > 1:  # OWL would read several domains as their intersection.
                blank = f"_:{side}{digest(name[1:-1])}n"
                yield from _union(blank, classes)
                classes = [Turtle(f"{blank}0")]
            parts += each(f"rdfs:{side}", classes)
        yield describe(
            name,
            f"{under} {kind}",
            self.located(relation),
            *parts,
            origin(relation.correction, method),
            verb=self.term(action) if action else None,
            inRule=None if rule is None else self.fact("rule", facts.start, rule),
            modality=None if rule is None else text(facts.rules[rule].modality),
            confidence=number(relation.confidence),
        )


def _union(blank: str, classes: Sequence[Turtle]) -> Iterator[str]:
    union, *cells = (Turtle(f"{blank}{n}") for n in range(len(classes) + 1))
    yield describe(union, f"a owl:Class;owl:unionOf {cells[0]}")
    for cell, member, rest in zip(cells, classes, [*cells[1:], "rdf:nil"], strict=True):
        yield describe(cell, f"rdf:first {member};rdf:rest {rest}")
