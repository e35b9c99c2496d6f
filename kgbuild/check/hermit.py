"""Runs HermiT, through owlready2."""

import io
import shutil
from collections.abc import Iterable

import owlready2
from pyoxigraph import NamedNode, RdfFormat, Triple, parse, serialize

from kgbuild.check.axioms import is_builtin
from kgbuild.errors import KgbuildError
from kgbuild.view import Link, Node, iri, iris

NO_JAVA = (
    "The reasoner needs Java, and there is no `java` on the PATH. "
    "Install Java 11 or later, such as Debian's default-jre-headless."
)
_BASE = "urn:kgbuild:reasoner#"


def has_java() -> bool:
    return shutil.which(owlready2.JAVA_EXE) is not None


def classify(triples: Iterable[Triple]) -> list[Link] | None:
    """The subclass links that HermiT adds, or None if the triples are inconsistent.

    An unsatisfiable class is under owl:Nothing.
    """
    # Under numbers for names, Java's locale garbles no Japanese, and owlready2 sees none of the
    # annotations that make it import a Python module.
    numbers: dict[Node, Node] = {}

    def hide(node: Node) -> Node:
        if not isinstance(node, NamedNode) or is_builtin(node):
            return node
        return numbers.setdefault(node, NamedNode(f"{_BASE}n{len(numbers)}"))

    hidden = [Triple(*map(hide, t)) for t in triples if t.predicate != iri("owl:imports")]
    world = owlready2.World()
    try:
        data = serialize(hidden, format=RdfFormat.N_TRIPLES) or b""
        world.get_ontology(_BASE).graph.parse(io.BytesIO(data), format="ntriples")
        inferences = world.get_ontology("urn:kgbuild:inferred#")
        with inferences:
            owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        inferences.save(result := io.BytesIO(), format="ntriples")
    except owlready2.OwlReadyInconsistentOntologyError:
        return None
    except owlready2.OwlReadyJavaError as error:
        cause = " ".join(str(error).splitlines()[1:3])
        for node, number in reversed(numbers.items()):
            cause = cause.replace(number.value, node.value)
        raise KgbuildError(
            f"HermiT failed: {cause[:500]} Check that `java -version` runs, and that your "
            "ontology is OWL 2 DL."
        ) from error
    finally:
        world.close()
    shown = {number: node for node, number in numbers.items()}
    links = (
        (shown.get(quad.subject, quad.subject), shown.get(quad.object, quad.object))
        for quad in parse(result.getvalue(), RdfFormat.N_TRIPLES)
        if quad.predicate in iris("rdfs:subClassOf owl:equivalentClass")
    )
    return sorted(set(links), key=str)
