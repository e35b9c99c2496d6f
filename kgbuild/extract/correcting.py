"""Brings an annotation up to date with corrections, without the model."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgbuild.annotation import GIVEN, Annotation, Correction, Facts
from kgbuild.document import Document
from kgbuild.extract.labelling import Labelling
from kgbuild.extract.names import scoped
from kgbuild.extract.rejection import Rejected
from kgbuild.extract.relations import tie_to_rules, with_unstated
from kgbuild.extract.rereading import Rereading
from kgbuild.extract.rules import join, rules_of
from kgbuild.ontology import Ontology


def runs(sentences: Sequence[Facts]) -> Iterator[range]:
    """The stretches, last first, that the grammar can read each by itself: lists, provisos and
    pronouns keep within a section, or within the sections that one list spans."""
    stop = reach = len(sentences)
    for position, facts in reversed(list(enumerate(sentences))):
        reach = min(reach, position if facts.lead_in is None else facts.lead_in)
        if not position or (reach == position and facts.section != sentences[position - 1].section):
            yield range(position, stop)
            stop = position


def read_again(
    document: Document,
    sentences: Sequence[Facts],
    run: range,
    labelling: Labelling,
    ontology: Ontology,
) -> Iterator[Facts]:
    """The facts of one run, each with the corrections that it names."""
    again = [Rereading(document.sentences[i], sentences[i], labelling, ontology) for i in run]
    nodes = join([one.sentence for one in again], [one.analysis.reading for one in again])
    # A list's items inherit terms, so a rejection holds for the whole run.
    rejected = Rejected({span for one in again for span in one.rejected()})
    for position, one, node in zip(run, again, nodes, strict=True):
        reading, relations, tags, definitions = one.analysis
        rules = tuple(dict.fromkeys(rejected.rules(one.rules(rules_of(node, nodes)))))
        facts = rejected.others(
            replace(
                one.facts,
                tags=tags,
                relations=tie_to_rules(list(rejected.relations(relations)), rules),
                rules=rules,
                quantities=tuple(reading.quantities),
                subclasses=tuple(reading.subclasses),
                names=scoped(document, position, definitions),
            )
        )
        yield with_unstated(facts, rejected.relations(one.unstated()))


def corrected(
    document: Document,
    annotation: Annotation,
    corrections: Sequence[tuple[Correction, ...]],
    ontology: Ontology,
) -> Annotation:
    """With these corrections for each sentence, in place of those that it has had."""
    assert annotation.labels
    labelling = Labelling.of(annotation.labels, ontology, annotation.model == GIVEN)
    old = annotation.sentences
    new = [replace(facts, corrections=own) for facts, own in zip(old, corrections, strict=True)]
    for run in runs(old):
        if any(old[i].corrections != corrections[i] for i in run):
            new[run.start : run.stop] = list(read_again(document, new, run, labelling, ontology))
    return replace(annotation, sentences=tuple(new))
