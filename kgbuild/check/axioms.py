"""The part of the graph that bears on its classes, as axioms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, NamedNode, Triple

from kgbuild.view import Node, View, iri, iris

Axiom = tuple[Triple, ...]
"""A triple, or all those of an anonymous axiom, and then the blank nodes' that they lead to."""

_STANDARDS = tuple(node.value for node in iris("owl: rdf: rdfs: xsd:"))
_DECLARED = iris(
    "owl:Class owl:ObjectProperty owl:DatatypeProperty owl:NamedIndividual rdfs:Datatype"
)
_NOTES = iris(
    "rdfs:label rdfs:comment rdfs:seeAlso rdfs:isDefinedBy owl:versionInfo owl:deprecated "
    "owl:imports"
)
_NOT_LOGIC = iris("owl:Ontology owl:AnnotationProperty owl:Axiom owl:Annotation") | {
    # HermiT refuses SWRL's built-ins, and its rules are no part of OWL 2 DL.
    NamedNode(f"http://www.w3.org/2003/11/swrl#{kind}")
    for kind in ("Imp", "Variable")
}


def is_builtin(node: Node) -> bool:
    return isinstance(node, NamedNode) and node.value.startswith(_STANDARDS)


def names(axiom: Axiom) -> list[NamedNode]:
    nodes = dict.fromkeys(node for triple in axiom for node in triple)
    return [node for node in nodes if isinstance(node, NamedNode) and not is_builtin(node)]


def _is_declaration(axiom: Axiom) -> bool:
    return (
        len(axiom) == 1 and axiom[0].predicate == iri("rdf:type") and axiom[0].object in _DECLARED
    )


def _axioms(view: View, subjects: Iterable[Node], notes: set[Node]) -> Iterator[Axiom]:
    for subject in subjects:
        triples = sorted((t for t in view.triples(subject) if t.predicate not in notes), key=str)
        if isinstance(subject, NamedNode):
            yield from (view.with_blanks([triple]) for triple in triples)
        elif not any(view.index.quads_for_pattern(None, None, subject)):
            yield view.with_blanks(triples)


def logic(view: View) -> tuple[list[Triple], list[Axiom]]:
    """The declarations, and the axioms.

    Nearly all of a graph is facts about sentences, which cannot change what follows about a
    class. A relation may be empty, so none is kept. An assertion about a rule or a quantity is
    kept only where some axiom constrains its property or class.
    """
    facts = {*view.subjects("kg:sentence"), *view.instances("kg:Sentence")}
    facts.update(view.instances("kg:Document"))
    skipped = facts | {node for kind in _NOT_LOGIC for node in view.subjects("rdf:type", kind)}
    notes = {*_NOTES, *view.instances("owl:AnnotationProperty")}
    subjects = {quad.subject for quad in view.index} - skipped
    found = list(filter(None, _axioms(view, sorted(subjects, key=str), notes)))
    axioms = [axiom for axiom in found if not _is_declaration(axiom)]
    for name in sorted({name for axiom in axioms for name in names(axiom)} - notes, key=str):
        quads = [*view.index.quads_for_pattern(None, name, None)]
        quads += view.index.quads_for_pattern(None, iri("rdf:type"), name)
        axioms += sorted(((quad.triple,) for quad in quads if quad.subject in facts), key=str)
    return [axiom[0] for axiom in found if _is_declaration(axiom)], axioms


def nearest(axioms: list[Axiom], seeds: Iterable[Node]) -> list[Axiom]:
    """The axioms about the seeds, then those about what these name, and so on."""
    about = defaultdict(list)
    for axiom in axioms:
        head = axiom[0]
        is_mutual = head.predicate == iri("owl:equivalentClass") and len(axiom) == 1
        is_general = is_mutual or isinstance(head.subject, BlankNode)
        for name in names(axiom) if is_general else [head.subject]:
            about[name].append(axiom)
    found: dict[Axiom, None] = {}
    queue = list(seeds)
    for name in queue:
        for axiom in about.pop(name, ()):
            found[axiom] = None
            queue += names(axiom)
    return list(found)


def turtle(view: View, axiom: Axiom) -> str:
    def write(node: Node, inside: frozenset[Node]) -> str:
        if not isinstance(node, BlankNode) or node in inside:
            return "a" if node == iri("rdf:type") else view.short(node)
        inside |= {node}
        if items := view.items(node):
            return f"( {' '.join(write(item, inside) for item in items)} )"
        pairs = ((t.predicate, t.object) for t in axiom if t.subject == node)
        return f"[ {' ; '.join(f'{write(p, inside)} {write(o, inside)}' for p, o in pairs)} ]"

    shown = [axiom[0].subject] if isinstance(axiom[0].subject, BlankNode) else list(axiom[0])
    return " ".join(write(node, frozenset()) for node in shown)
