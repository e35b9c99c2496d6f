"""The terms that stand closest to one term, by its kinds, rules and relations."""

from collections.abc import Iterator
from typing import NamedTuple

from kgbuild.pages.atlas import Atlas, Place
from kgbuild.view import Node, local_name

SIDE = 8
"""The most neighbours on either side."""
RELATIONS = 150
"""The most relations read for either side, so that a common term is no slower than others."""


class Tie(NamedTuple):
    other: Node
    is_outgoing: bool
    kind: str
    modality: str = ""


class Neighbour(NamedTuple):
    tie: Tie
    times: int
    """In how many sentences."""
    place: Place | None
    """The first sentence that says so. The ontology's own links have none."""


def evidence(atlas: Atlas, sub: Node, parent: Node) -> Place | None:
    """Where the text says that one class is a kind of another."""
    view, same = atlas.view, atlas.classes.same
    links = (link for node in same(sub) for link in view.subjects("kg:sub", node))
    places = (atlas.place(link) for link in links if view.one(link, "kg:super") in same(parent))
    return min(filter(None, places), default=None)


def _by_rules(atlas: Atlas, term: Node) -> Iterator[tuple[Tie, Place]]:
    same = atlas.classes.same(term)
    for rule in atlas.rules_with(term):
        for action in rule.terms["action"]:
            for role in ("subject", "object", "place"):
                for other in rule.terms[role]:
                    if action in same:
                        yield Tie(other, role != "subject", role, rule.modality), rule.place
                    elif other in same:
                        yield Tie(action, role == "subject", role, rule.modality), rule.place


def _by_relations(atlas: Atlas, term: Node) -> Iterator[tuple[Tie, Place]]:
    """Those outside rules: the rest are shown by their rules, with the modality."""
    view, same = atlas.view, sorted(atlas.classes.same(term), key=str)
    for near, far in (("rdfs:domain", "rdfs:range"), ("rdfs:range", "rdfs:domain")):
        is_outgoing = near == "rdfs:domain"
        for relation in [r for node in same for r in view.subjects(near, node)][:RELATIONS]:
            if (place := atlas.place(relation)) and not view.one(relation, "kg:inRule"):
                if verb := view.one(relation, "kg:verb"):
                    yield Tie(verb, is_outgoing, "subject" if is_outgoing else "object"), place
                    continue
                kind = local_name(view.one(relation, "rdfs:subPropertyOf"))
                for other in view.arguments(relation, far):
                    yield Tie(other, is_outgoing, kind), place


def _commonest(ties: Iterator[tuple[Tie, Place]]) -> list[Neighbour]:
    places: dict[Tie, set[Place]] = {}
    for tie, place in ties:
        places.setdefault(tie, set()).add(place)
    found = (Neighbour(tie, len(each), min(each)) for tie, each in places.items())
    return sorted(found, key=lambda neighbour: -neighbour.times)


def neighbours(atlas: Atlas, term: Node) -> list[list[Neighbour]]:
    """Those that lead to the term, and those that it leads to."""
    classes = atlas.classes
    kinds = [
        Neighbour(
            Tie(other, is_up, "kind"), 1, evidence(atlas, *(term, other)[:: 1 if is_up else -1])
        )
        for is_up, others in ((True, classes.parents(term)), (False, classes.children(term)))
        for other in others[:2]
    ]
    groups = kinds, _commonest(_by_rules(atlas, term)), _commonest(_by_relations(atlas, term))
    sides = []
    for is_outgoing in (False, True):
        by_kind, by_rule, by_relation = (
            [
                n
                for n in group
                if n.tie.is_outgoing == is_outgoing and n.tie.other not in classes.same(term)
            ]
            for group in groups
        )
        room = SIDE - len(by_kind) - min(len(by_relation), 2)
        sides.append([*by_kind, *by_rule[:room], *by_relation][:SIDE])
    return sides
