"""Settles the terms and the taxonomy over all documents, redoing only what a change can reach."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial, reduce
from itertools import chain

import msgspec

from kgbuild.graph.classes import term_class
from kgbuild.graph.iris import Iris
from kgbuild.graph.names import Names
from kgbuild.graph.proposals import proposals
from kgbuild.graph.taxonomy import SAME, Link, Taxonomy, link_of, reach, separations
from kgbuild.graph.terms import Concept, Edge, Terms
from kgbuild.ontology import Ontology
from kgbuild.store.ledger import Ledger, encode

_concept = msgspec.json.Decoder(Concept).decode
# Most links are the only one of a term that has nothing below it, and that neither the ontology
# nor the user knows. Such a link always stands, and bears on no other.
_CONTESTED = f"""
SELECT DISTINCT rank, sub, super, method FROM links WHERE sub IN (
    SELECT sub FROM links GROUP BY sub HAVING COUNT(*) > 1 OR method IN {SAME}
    UNION ALL SELECT DISTINCT super FROM links
    UNION ALL SELECT value FROM json_each(?)
)"""


class Settlement:
    """Call `tell` for each changed document, then `settle`, then `classes`."""

    def __init__(self, ledger: Ledger, ontology: Ontology, names: Names, iris: Iris) -> None:
        self.ledger, self._hierarchy = ledger, ontology.hierarchy
        self.terms = Terms(ontology, names, iris, self, lru_cache(512)(self._own_names))
        self._touched: set[str] = set()
        """The terms whose triples may have changed."""

    def __contains__(self, iri: object) -> bool:
        return self.label(str(iri)) is not None

    def label(self, iri: str) -> str:
        return self.ledger.one("SELECT label FROM terms WHERE iri = ?", iri)

    def _own_names(self, document: str) -> set[str]:
        return set(
            self.ledger.one("SELECT own_names FROM documents WHERE name = ?", document).split()
        )

    def _keyed(self, key: str) -> list[str]:
        return self.ledger.column("SELECT iri FROM terms WHERE key = ?", key)

    def _sum(self, iri: str) -> Concept | None:
        uses = self.ledger.column("SELECT concept FROM uses WHERE iri = ? ORDER BY document", iri)
        return reduce(Concept.absorb, map(_concept, uses)) if uses else None

    def tell(self, document: str, concepts: Mapping[str, Concept], has_new_names: bool) -> None:
        """Takes all that a document now says of its terms."""
        old = dict(self.ledger.rows("SELECT iri, concept FROM uses WHERE document = ?", document))
        new = {iri: encode(concept) for iri, concept in concepts.items()}
        changed = {iri for iri, _ in old.items() ^ new.items()}
        gone = [(iri, document) for iri in changed & old.keys()]
        self.ledger.executemany("DELETE FROM uses WHERE iri = ? AND document = ?", gone)
        self.ledger.put("uses", ((document, iri, new[iri]) for iri in changed & new.keys()))
        self._touched |= changed
        if has_new_names:  # The head of one of its own names may be another.
            self._touched.update(iri for iri, concept in concepts.items() if concept.document)

    def settle(self, renamed: set[str]) -> set[str]:
        """`renamed` holds the keys that the user's names now treat differently. Returns the
        documents that use a term whose label has changed."""
        ledger, keys, documents = self.ledger, set(renamed), set()
        for iri in self._touched:
            old = ledger.rows("SELECT key, label FROM terms WHERE iri = ?", iri)
            new = [(c.key, c.label)] if (c := self._sum(iri)) else []
            if old != new:
                ledger.rows("DELETE FROM terms WHERE iri = ?", iri)
                ledger.put("terms", ((iri, *row) for row in new))
                keys.update(key for key, _ in old + new)
                if old:
                    documents.update(ledger.column("SELECT document FROM uses WHERE iri = ?", iri))
        for key in keys:
            self._touched.update(ledger.column("SELECT owner FROM sought WHERE key = ?", key))
        self._touched.update(iri for key in renamed for iri in self._keyed(key))
        moved = {link for iri in sorted(self._touched) for link in self._propose(iri)}
        if moved or renamed or not keys.isdisjoint(self.terms.names.separated):
            moved |= self._drop()
        ends = {end for sub, parent, how in moved for end in (sub, parent)[: 1 + (how in SAME)]}
        self._touched |= reach(ends, partial(self._neighbours, is_up=False))
        return documents

    def _propose(self, owner: str) -> set[tuple[str, str, str]]:
        """Makes a term's links again. Returns those that have come, gone or changed rank."""
        ledger, terms, evidence = self.ledger, self.terms, defaultdict(list)
        terms.sought.clear()
        if concept := self._sum(owner):
            for edge in sorted(set(proposals(terms, owner, concept))):
                evidence[link_of(edge, concept, terms)].append(edge[3:])
        old = set(ledger.rows("SELECT * FROM links WHERE owner = ?", owner))
        new = {(*link[1:], owner, link.rank, encode(found)) for link, found in evidence.items()}
        if old != new:
            ledger.rows("DELETE FROM links WHERE owner = ?", owner)
            ledger.put("links", new)
            self._touched.update(row[0] for row in old ^ new)
        ledger.rows("DELETE FROM sought WHERE owner = ?", owner)
        ledger.put("sought", ((owner, key) for key in terms.sought))
        return {row[:3] for row in {row[:5] for row in old} ^ {row[:5] for row in new}}

    def _drop(self) -> set[tuple[str, str, str]]:
        """Settles the taxonomy again. Returns the links whose fate has changed."""
        ledger = self.ledger
        apart = separations(self.terms, self._keyed)
        known = encode(
            [*apart, *chain(*apart.values()), *self._hierarchy, *self.terms.ontology.disjoint]
        )
        links = ledger.rows(_CONTESTED, known.decode())
        taxonomy = Taxonomy(self.terms, apart)
        new = {link[1:] for link in taxonomy.dropped(map(Link._make, links))}
        old = set(ledger.rows("SELECT * FROM dropped"))
        ledger.executemany("DELETE FROM dropped WHERE (sub, super, method) = (?, ?, ?)", old - new)
        ledger.put("dropped", new - old)
        return old ^ new

    def _neighbours(self, node: str, is_up: bool) -> Iterable[str]:
        near, far = ("sub", "super") if is_up else ("super", "sub")
        found = self.ledger.column(f"SELECT {far} FROM kept WHERE {near} = ?", node)
        # An equivalence leads both ways, and always from a term to a class of the ontology.
        if not is_up or node in self._hierarchy:
            same = f"SELECT {near} FROM kept WHERE {far} = ? AND method IN {SAME}"
            found += self.ledger.column(same, node)
        return [*found, *(self._hierarchy.succ if is_up else self._hierarchy.pred).get(node, ())]

    def classes(self) -> Iterator[tuple[str, Iterable[str]]]:
        """Each term whose triples may have changed, with what they now are."""
        parents = lru_cache(20_000)(partial(self._neighbours, is_up=True))
        above = lru_cache(5_000)(lambda node: reach([node], parents))
        kept = "SELECT super, method, evidence FROM kept WHERE sub = ?"
        for iri in sorted(self._touched):
            edges = {
                Edge(iri, parent, method, *found)
                for parent, method, evidence in self.ledger.rows(kept, iri)
                for found in msgspec.json.decode(evidence)
            }
            concept = self._sum(iri)
            yield iri, term_class(self.terms, iri, concept, sorted(edges), above) if concept else ()
