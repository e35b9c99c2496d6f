"""One document's sentences, mentions, rules, relations and quantities, as triples."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import BlankNode, NamedNode, Quad

from kgbuild.annotation import Annotation, Facts, Phrase, Quantity, Reference, Relation, Rule, Term
from kgbuild.graph.corrections import correction_triples, origin
from kgbuild.graph.nodes import Value, a, describe, name, text
from kgbuild.graph.parts import Parts
from kgbuild.graph.terms import Terms, occurrences
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of

_ASKS_FOR_IT = ("obligation", "recommendation")


def _joined(values: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(values))


class DocumentGraph:
    def __init__(self, document: str, annotation: Annotation, terms: Terms, parts: Parts) -> None:
        self.document, self.annotation, self.terms = document, annotation, terms
        self.iris, self.parts = terms.iris, parts
        self.digest = digest(document)
        self.starts = [facts.start for facts in annotation.sentences]
        self.sentences = [NamedNode(self.iris.sentence(document, start)) for start in self.starts]

    def node(self, kind: str, *parts: object) -> NamedNode:
        return NamedNode(self.iris.fact(kind, self.digest, *parts))

    def term(self, term: Term) -> NamedNode:
        return NamedNode(self.terms.of(term, self.document))

    def label(self, term: Term) -> str:
        return self.terms.concepts[self.term(term).value].label

    def each(self, predicate: str, terms: Iterable[Term]) -> Iterator[tuple[str, Value]]:
        return ((predicate, self.term(term)) for term in terms)

    def located(
        self, node: NamedNode, span: Term | Phrase | Quantity | Relation | Reference
    ) -> Iterator[Quad]:
        """A part that a rule inherits points to its own sentence, not to the rule's."""
        sentence = self.sentences[bisect_right(self.starts, span.start) - 1]
        quote = self.annotation.text[span.start : span.end]
        return describe(node, sentence=sentence, start=span.start, end=span.end, text=quote)

    def __iter__(self) -> Iterator[Quad]:
        document = NamedNode(self.iris.document(self.document))
        yield from describe(
            document, a("kg:Document"), name=self.document, model=self.annotation.model
        )
        for sentence, facts in zip(self.sentences, self.annotation.sentences, strict=True):
            yield from describe(
                sentence,
                a("kg:Sentence"),
                document=document,
                page=facts.page,
                start=facts.start,
                end=facts.end,
                text=self.annotation.text[facts.start : facts.end],
                section=" > ".join(facts.section),
                provision=facts.provision,
                leadIn=None if facts.lead_in is None else self.sentences[facts.lead_in],
            )
            yield from self.mentions(facts)
            yield from self.abbreviations(facts)
            for correction in facts.corrections:
                node = self.node("correction", facts.start, correction.number)
                yield from correction_triples(node, correction, sentence, self.annotation.text)
            for reference in facts.references:
                yield from self.reference(reference)
            for quantity in facts.quantities:
                yield from self.quantity(quantity)
            for position, rule in enumerate(facts.rules):
                yield from self.rule(
                    self.node("rule", facts.start, position), rule, sentence, facts
                )
            for position, relation in enumerate(facts.relations):
                yield from self.relation(position, relation, facts)

    def mentions(self, facts: Facts) -> Iterator[Quad]:
        confidences = {tag.term: tag.confidence for tag in facts.tags}
        corrections = {tag.term: tag.correction for tag in facts.tags}
        for term in dict.fromkeys(occurrences(facts)):
            iri = self.term(term)
            node = self.node(
                "mention", term.start, term.end, digest(self.iris.local(iri.value))[:4]
            )
            yield from describe(node, a("kg:Mention"), term=iri, confidence=confidences.get(term))
            if number := corrections.get(term):
                yield from describe(node, *origin(number))
            yield from self.located(node, term)

    def abbreviations(self, facts: Facts) -> Iterator[Quad]:
        for short in facts.names:
            if short.full and (iri := self.term(short.term)) == self.term(short.full):
                node = self.node("abbreviation", short.term.start)
                yield from describe(node, a("kg:Abbreviation"), standsFor=iri)
                yield from self.located(node, short.term)

    def reference(self, reference: Reference) -> Iterator[Quad]:
        if reference.sentences:
            ends = [self.sentences[position] for position in reference.sentences]
        elif found := self.parts.find(reference, self.document):
            document, starts = found
            ends = [NamedNode(self.iris.sentence(document, start)) for start in starts]
        else:
            return
        node = self.node("reference", reference.start)
        yield from describe(node, a("kg:Reference"), refersTo=ends[0], through=ends[1])
        yield from self.located(node, reference)

    def quantity_node(self, quantity: Quantity) -> NamedNode:
        # The two bounds of a range share their span.
        return self.node("quantity", quantity.start, "min" if ">" in quantity.comparator else "max")

    def quantity(self, quantity: Quantity) -> Iterator[Quad]:
        node = self.quantity_node(quantity)
        yield from describe(
            node,
            a("kg:Quantity"),
            value=quantity.value,
            unit=quantity.unit,
            comparator=quantity.comparator,
            measures=self.term(quantity.measures) if quantity.measures else None,
            method="grammar",
        )
        yield from self.located(node, quantity)

    def rule(
        self, node: NamedNode, rule: Rule, sentence: NamedNode, facts: Facts
    ) -> Iterator[Quad]:
        summary = [*map(self.label, rule.subjects), self.label(rule.action)]
        yield from describe(
            node,
            a("kg:Rule"),
            ("rdfs:label", text(f"{rule.modality}: {' '.join(summary)}", facts.language)),
            *self.each("kg:subject", rule.subjects),
            *self.each("kg:object", rule.objects),
            *self.each("kg:place", rule.places),
            *(("kg:quantity", self.quantity_node(quantity)) for quantity in rule.quantities),
            *origin(rule.correction, "grammar"),
            modality=rule.modality,
            action=self.term(rule.action),
            objectText=_joined(map(self.label, rule.objects)),
            placeText=_joined(map(self.label, rule.places)),
            sentence=sentence,
        )
        # 酒を飲んで narrows what a prohibition covers, but 直ちに is part of what a duty asks.
        manners = rule.manners if rule.modality in _ASKS_FOR_IT else ()
        conditions = rule.conditions + (() if manners else rule.manners)
        for role, phrases in {
            "condition": conditions,
            "exception": rule.exceptions,
            "manner": manners,
        }.items():
            ordered = sorted(phrases, key=lambda phrase: phrase.start)
            yield from describe(node, (f"kg:{role}Text", _joined(p.text for p in ordered)))
            for phrase in ordered:
                part = self.node("phrase", phrase.start, phrase.end)
                yield from describe(node, (f"kg:{role}", part))
                yield from describe(part, a("kg:Phrase"))
                yield from self.located(part, phrase)

    def relation(self, position: int, relation: Relation, facts: Facts) -> Iterator[Quad]:
        action, rule = relation.action, relation.rule
        is_core = relation.kind in self.terms.ontology.relations
        node = self.node(relation.kind if is_core else "relation", facts.start, position)
        kind = name(f"kg:{relation.kind}") if is_core else NamedNode(self.iris.kind(relation.kind))
        label = text(relation.kind, language_of(relation.kind))
        if not is_core:
            yield from describe(
                kind,
                a("owl:ObjectProperty"),
                ("rdfs:subPropertyOf", name("kg:relation")),
                ("rdfs:label", label),
            )
        yield from describe(
            node,
            a("owl:ObjectProperty"),
            ("rdfs:subPropertyOf", kind),
            ("rdfs:label", text(self.label(action), facts.language) if action else label),
            *self.each("kg:TIME", relation.times),
            *self.each("kg:TOOL", relation.tools),
            *origin(relation.correction, "grammar" if relation.confidence is None else "model"),
            verb=self.term(action) if action else None,
            inRule=None if rule is None else self.node("rule", facts.start, rule),
            modality=None if rule is None else facts.rules[rule].modality,
            confidence=relation.confidence,
        )
        yield from self.located(node, relation)
        yield from self.arguments(node, "domain", relation.domain)
        yield from self.arguments(node, "range", relation.range)

    def arguments(self, node: NamedNode, side: str, terms: Sequence[Term]) -> Iterator[Quad]:
        """Several arguments are a union: OWL would read several domains as their intersection."""
        classes = list(dict.fromkeys(map(self.term, terms)))
        if len(classes) < 2:
            yield from describe(node, *((f"rdfs:{side}", only) for only in classes))
            return
        union, *cells = (
            BlankNode(f"{side}{digest(node.value)}n{n}") for n in range(len(classes) + 1)
        )
        yield from describe(node, (f"rdfs:{side}", union))
        yield from describe(union, a("owl:Class"), ("owl:unionOf", cells[0]))
        rests: list[Value] = [*cells[1:], name("rdf:nil")]
        for cell, member, rest in zip(cells, classes, rests, strict=True):
            yield from describe(cell, ("rdf:first", member), ("rdf:rest", rest))
