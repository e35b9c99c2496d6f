"""Pairs of rules that ask for and against the same thing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from kgbuild.check.finding import Finding
from kgbuild.view import Node, Rule, View, headline, iri, iris

_AGAINST = {
    "obligation": ("prohibition", "discouragement", "exemption"),
    "recommendation": ("prohibition", "discouragement"),
    "permission": ("prohibition",),
}
_STRICT = ("obligation", "prohibition")
_CONTRADICTIONS = {
    _STRICT: "both required and forbidden",
    ("permission", "prohibition"): "both allowed and forbidden",
    ("obligation", "exemption"): "both required and not required",
}
_ROLES = ("kg:subject", "kg:action", "kg:object", "kg:place")
_LIMITS = iris("kg:Phrase kg:Quantity")


def _limits(rule: Rule) -> frozenset[str]:
    """What a duty has as its manner, a prohibition has as a condition."""
    return frozenset((*rule.conditions, *rule.manners, *rule.quantities))


def _roles(pro: Rule, con: Rule) -> list[tuple[Sequence[Node], Sequence[Node]]]:
    return [(pro.subjects, con.subjects), (pro.objects, con.objects), (pro.places, con.places)]


def _candidates(view: View) -> Iterator[tuple[Rule, Rule]]:
    """Opposed rules, where the first's action is a kind of the second's. The second has the
    same limits or none; but a permission with limits of its own is a plain exception."""
    rules, found = view.rules(), defaultdict(list)
    for rule in rules:
        found[rule.modality, rule.action, _limits(rule)].append(rule)
    for pro in rules:
        for modality, action in product(_AGAINST.get(pro.modality, ()), view.above(pro.action)):
            is_strict = (pro.modality, modality) == _STRICT
            for limits in dict.fromkeys([_limits(pro), *[frozenset[str]()] * is_strict]):
                yield from ((pro, con) for con in found.get((modality, action, limits), ()))


class _Judge:
    def __init__(self, view: View) -> None:
        self.view = view
        self.is_read = cache(self._is_read)

    def _span(self, node: Node) -> range:
        return range(int(self.view.value(node, "kg:start")), int(self.view.value(node, "kg:end")))

    def _is_read(self, sentence: Node) -> bool:
        """Whether a sentence's rules account for all its terms, so that no limit went unseen."""
        view = self.view
        facts = view.subjects("kg:sentence", sentence)
        terms = {term for fact in facts for role in _ROLES for term in view.objects(fact, role)}
        mentions = [fact for fact in facts if view.one(fact, "rdf:type") == iri("kg:Mention")]
        parts = [mention for mention in mentions if view.one(mention, "kg:term") in terms]
        parts += [fact for fact in facts if view.one(fact, "rdf:type") in _LIMITS]
        read = {offset for part in parts for offset in self._span(part)}
        return not any(read.isdisjoint(self._span(mention)) for mention in mentions)

    def are_read(self, *rules: Rule) -> bool:
        return all(self.is_read(self.view.one(rule.node, "kg:sentence")) for rule in rules)

    def share(self, these: Sequence[Node], those: Sequence[Node]) -> bool:
        """Whether one names what the other does, or a kind of it."""
        above = self.view.above
        return any(a in above(b) or b in above(a) for a, b in product(these, those))

    def match(self, these: Sequence[Node], those: Sequence[Node]) -> bool:
        """Whether one names all that the other does, if only by a synonym."""
        above = self.view.above
        fewer, more = sorted([these, those], key=len)
        return bool(fewer) and all(
            any(a in above(b) and b in above(a) for b in more) for a in fewer
        )

    def excepts(self, rule: Rule, other: Rule) -> bool:
        """Whether an exception to the rule may be what the other rule is about."""
        if rule.exceptions and other.modality in ("permission", "exemption"):
            return True
        if set(rule.exceptions) <= set(other.exceptions):
            return False
        terms = (*other.subjects, *other.objects, *other.places)
        kinds = (kind for term in terms for kind in self.view.above(term))
        words = [*map(self.view.label, kinds), *other.conditions]
        return any(word in exception for exception, word in product(rule.exceptions, words))

    def seem_to_clash(self, pro: Rule, con: Rule) -> bool:
        roles = _roles(pro, con)
        if any(a and b and not self.share(a, b) for a, b in roles):
            return False
        # One can brake without braking hard, so only a ban on the broader object gets in the way.
        kinds = {kind for thing in pro.objects for kind in self.view.above(thing)}
        if pro.objects and con.objects and kinds.isdisjoint(con.objects):
            return False
        if self.excepts(pro, con) or self.excepts(con, pro):
            return False
        is_strict = (pro.modality, con.modality) == _STRICT
        if _limits(pro) == _limits(con) and all(bool(a) == bool(b) for a, b in roles):
            is_anchored = any(a for a, _ in roles) or bool(_limits(pro))
            return self.are_read(pro, con) or (is_strict and is_anchored)
        # What one leaves unsaid, it covers in full: if it is all that its sentence says, and if
        # the two have more in common than a verb.
        return (
            is_strict
            and any(a and b for a, b in roles)
            and bool(pro.objects) == bool(con.objects)
            and bool(pro.places) >= bool(con.places)
            and self.are_read(con)
        )

    def contradict(self, pro: Rule, con: Rule) -> bool:
        """Whether the very same thing is ruled both ways. A rule on a narrower kind or
        case is commonly meant as an exception, and a bare verb depends on its heading."""
        stated = [(a, b) for a, b in _roles(pro, con) if a or b]
        return (
            (pro.modality, con.modality) in _CONTRADICTIONS
            and bool(stated or _limits(pro))
            and all(self.match(a, b) for a, b in [([pro.action], [con.action]), *stated])
            and (_limits(pro), set(pro.exceptions)) == (_limits(con), set(con.exceptions))
            and self.are_read(pro, con)
        )


def conflicts(view: View) -> list[Finding]:
    """One finding for each action and pair of sentences."""
    judge, findings = _Judge(view), dict[object, Finding]()
    for pair in _candidates(view):
        if judge.seem_to_clash(*pair):
            action = view.label(pair[0].action)
            rules = tuple(headline(view.parts(rule)) for rule in pair)
            sentences = tuple(dict.fromkeys(rule.sentence for rule in pair))
            if judge.contradict(*pair):
                both = _CONTRADICTIONS[pair[0].modality, pair[1].modality]
                message = f"{action} is {both}. Mend one of the sentences."
                findings[action, sentences] = Finding(
                    "error", "conflict", message, rules, sentences
                )
            elif len(sentences) == 2:
                message = f"Two rules on {action} seem to conflict."
                warning = Finding("warning", "conflict", message, rules, sentences)
                findings.setdefault((action, sentences), warning)
    return list(findings.values())
