"""The span-QA stage: relations between a sentence's terms, whether or not a word states them."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from kgbuild.annotation import Annotation, Facts, Relation, Term
from kgbuild.document import Document, Sentence
from kgbuild.extract.relations import states, with_unstated
from kgbuild.markup import Markup, Mention
from kgbuild.ontology import Ontology
from kgbuild.progress import Report
from kgbuild.spanqa import SpanQa
from kgbuild.spanqa.examples import apart
from kgbuild.spanqa.verdicts import Weighed, weigh

METHOD = "span-qa"
LIKELY = 0.3
"""A relation that the first pass thinks less likely would never be sure enough for a graph."""


def _marked(sentence: Sentence, facts: Facts, ontology: Ontology) -> tuple[Markup, list[Term]]:
    places = [(sentence.text.locate(tag.term.start, tag.term.end), tag) for tag in facts.tags]
    places = [(place, tag) for place, tag in places if place.start < place.stop]
    mentions = tuple(Mention(p.start, p.stop, ontology.kind(t.type) or t.type) for p, t in places)
    kept = apart(mentions)
    return Markup(sentence.text.plain, mentions).keeping(kept), [places[i][1].term for i in kept]


def _found(stage: SpanQa, weighed: Weighed, terms: Sequence[Term]) -> Iterator[Relation]:
    sure = weighed._replace(decision=replace(weighed.decision, threshold=0))
    for link in (link for links in sure.holding() for link in links):
        defined, ends = stage.relations[link.label], [terms[link.source], terms[link.target]]
        domain, range_ = ends if defined.domain == defined.roles[0] else ends[::-1]
        needed = stage.relations.set_of[link.label].confidence
        if link.confidence >= needed and domain.label != range_.label:
            yield Relation(
                defined.property,
                min(domain.start, range_.start),
                max(domain.end, range_.end),
                (domain,),
                (range_,),
                confidence=round(link.confidence, 3),
                method=METHOD,
            )


def _added(facts: Facts, found: Iterable[Relation]) -> Facts:
    new = tuple(r for r in found if not any(states(known, r) for known in facts.relations))
    return with_unstated(replace(facts, unstated=new), new)


def add_relations(
    stage: SpanQa,
    document: Document,
    annotation: Annotation,
    ontology: Ontology,
    report: Report,
) -> Annotation:
    """With what the classifier is sure of, and the extractor has not found."""
    facts = list(annotation.sentences)
    marked = {
        number: _marked(sentence, own, ontology)
        for number, (sentence, own) in enumerate(zip(document.sentences, facts, strict=True))
        if len(own.tags) > 1 and stage.relations.asked_in(own.language)
    }
    if marked:
        weighed = weigh(stage.classifier, [markup for markup, _ in marked.values()], LIKELY, report)
        for (number, (_, terms)), own in zip(marked.items(), weighed, strict=True):
            facts[number] = _added(facts[number], _found(stage, own, terms))
    return replace(annotation, sentences=tuple(facts))
