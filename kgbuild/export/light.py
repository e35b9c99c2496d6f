"""The graph without provenance, labelled for browsing in an ontology editor."""

from collections.abc import Iterator

from pyoxigraph import Literal, Triple

from kgbuild.view import Node, View, headline, iri, iris

_KINDS = iris(
    "kg:Document kg:Sentence kg:Mention kg:Phrase kg:SubclassEvidence kg:Reference "
    "kg:Abbreviation kg:Match kg:Correction"
)
_PROPERTIES = iris(
    "kg:name kg:model kg:document kg:section kg:leadIn kg:sentence kg:start kg:end kg:text "
    "kg:term kg:type kg:sub kg:super kg:method kg:confidence kg:corpusLabel kg:modelLabel "
    "kg:page kg:provision kg:refersTo kg:through kg:standsFor kg:candidate "
    "kg:correction kg:corrects kg:verdict kg:target kg:was kg:now "
    "kg:termCount kg:sentenceCount kg:relationCount kg:ruleCount kg:quantityCount "
    "kg:condition kg:exception kg:manner"  # Their wording stays, as kg:conditionText and so on.
)


def _relation_label(view: View, node: Node) -> str:
    """`駐車 location トンネル [prohibition]`, where the full graph has only `location`."""
    domain, range_ = (view.labels(view.arguments(node, f"rdfs:{s}")) for s in ("domain", "range"))
    notes = [view.labels(view.objects(node, name)) for name in ("kg:TIME", "kg:TOOL")]
    words = [domain, view.label(node), range_, *(f"({note})" for note in notes if note)]
    modality = view.value(node, "kg:modality")
    return " ".join(filter(None, [*words, modality and f"[{modality}]"]))


def light_triples(view: View) -> Iterator[Triple]:
    dropped = {node for kind in _KINDS for node in view.subjects("rdf:type", kind)}
    dropped |= _KINDS | _PROPERTIES
    labels = {rule.node: headline(view.parts(rule)) for rule in view.rules()}
    labels |= {node: view.quantity(node) for node in view.instances("kg:Quantity")}
    # Without their sentences, relations that say the same thing are one.
    seen = set()
    for node in view.relations():
        links = ("rdfs:subPropertyOf", "kg:verb", "kg:inRule", "kg:TIME", "kg:TOOL")
        parts = [view.objects(node, name) for name in links]
        parts += [view.arguments(node, "rdfs:domain"), view.arguments(node, "rdfs:range")]
        if (key := tuple(map(frozenset, parts))) in seen:
            dropped.update(triple.subject for triple in view.with_blanks(view.triples(node)))
        else:
            seen.add(key)
            labels[node] = _relation_label(view, node)
    for node, label in labels.items():
        yield Triple(node, iri("rdfs:label"), Literal(label))
    for triple in view.triples():
        is_relabelled = triple.predicate == iri("rdfs:label") and triple.subject in labels
        if dropped.isdisjoint(triple) and not is_relabelled:
            yield triple
