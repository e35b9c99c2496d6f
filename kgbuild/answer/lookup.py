"""Holds a claim to the rules that SPARQL finds for it. Where the two differ in a way that this
cannot judge, it says nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from kgbuild.annotation import Rule
from kgbuild.answer.claims import Claim
from kgbuild.answer.passages import Passage
from kgbuild.answer.reach import Place, Reach, Stored, holds, words_of
from kgbuild.answer.wording import gist
from kgbuild.language import en, ja
from kgbuild.language.script import language_of

STANCES = {
    "obligation": "requires",
    "recommendation": "requires",
    "prohibition": "prohibits",
    "discouragement": "prohibits",
    "permission": "permits",
    "exemption": "waives",
}
_CONFLICTS = [{"requires", "waives"}, {"requires", "prohibits"}, {"prohibits", "permits"}]
_MODAL = {
    word
    for name in (*ja.table("endings"), *en.table("modals"), *en.words("kinds"), *ja.words("kinds"))
    for word, _ in gist(name)
}
_ALLOWING = ja.words("allowing")
_REGARDLESS = (*ja.words("regardless"), *en.words("regardless"))
COVERED = 0.75
"""The share of a statement's words that a rule needs, to be the whole story."""


class Finding(NamedTuple):
    is_true: bool
    reason: str
    place: Place | None = None


def _label(text: str) -> str:
    """A binding would take 30 for a number, and <a> or id:a for an IRI."""
    is_plain = text[:1].isalpha() and ":" not in text
    return text if is_plain else f'"{text}"@{language_of(text)}'


def _finding(rule: Stored, reach: Reach, stance: str, action: str) -> Finding | None:
    ruled = reach.stance
    is_true = ruled == stance or (ruled, stance) == ("requires", "permits")
    if not is_true and {ruled, stance} not in _CONFLICTS:
        return None
    lead = f"{'; '.join(reach.notes)}, so the rule" if reach.notes else "The rule"
    reason = f"{lead} {ruled} what the statement {stance}: {action}."
    return Finding(is_true, reason, rule.place)


class Lookup:
    def __init__(self, query: Callable[..., Any]) -> None:
        self._query = query
        self.kinds = lru_cache(4096)(self._kinds)

    def _kinds(self, term: str) -> set[str]:
        return {term, *(row["kind"] for row in self._query("kinds", term=_label(term)))}

    def _rules(self, action: str, places: Collection[Place]) -> list[Stored]:
        """Those that govern an action and stand in one of these sentences."""
        rules, quotes = [], [f'"{quote}"' for _, quote in places]
        found = self._query("governing", action=_label(action), sentence=quotes)
        for _, rows in groupby(found, itemgetter("rule")):
            parts = defaultdict(list)
            for row in rows:
                parts[row["role"]].append(row)
            [row] = parts["sentence"]
            rules.append(Stored(STANCES[row["modality"]], (row["start"], row["value"]), parts))
        return [rule for rule in rules if rule.place in places]

    def _is_about(self, rule: Stored, claimed: Rule, claim: Claim, said: dict[str, bool]) -> bool:
        """Whether the claim's subject, things and circumstances are the rule's."""
        terms = (*claimed.subjects, *claimed.objects, *claimed.places)
        kinds = {
            k for label in {*claim.labels, *(t.label for t in terms)} for k in self.kinds(label)
        }
        return all(
            not (values := rule.values(role))
            or (role == "subject" and not claimed.subjects)
            or any(value in kinds or holds(value, said) for value in values)
            for role in ("subject", "object", "place")
        ) and all(holds(phrase, said) for phrase in rule.values("condition", "manner"))

    def _covered(self, claim: Claim, rule: Stored, wording: str) -> float:
        """The share of a claim's words that a rule speaks of, by name or through their kinds."""
        named = set(rule.values("subject", "action", "object", "place"))
        narrower = (label for label in claim.labels if self.kinds(label) & named)
        known = words_of(" ".join([wording, *narrower]))
        words = words_of(claim.text).keys() - _MODAL
        return len(words & known.keys()) / max(len(words), 1)

    def _on_rule(self, claimed: Rule, claim: Claim, near: Mapping[Place, str]) -> Finding | None:
        """The rule that covers most of the claim decides. Of equals, one that binds does."""
        text = claim.text
        for exception in claimed.exceptions:  # One that the statement repeats is not its case.
            text = text.replace(exception.text, " ")
        said = words_of(text)
        found: list[tuple[float, bool, int, Finding | None]] = []
        is_open = False
        for rule in self._rules(claimed.action.label, near):
            if not self._is_about(rule, claimed, claim, said):
                continue
            if (share := self._covered(claim, rule, near[rule.place])) < COVERED:
                continue
            if reach := rule.reach(claim.amounts, said):
                finding = _finding(rule, reach, STANCES[claimed.modality], claimed.action.label)
                found.append((-share, reach.is_lifted, len(found), finding))
            else:
                is_open |= rule.measures(claim.amounts)
        if not found:
            return None
        _, is_lifted, _, finding = min(found)
        # A case outside one rule may be inside another, whose limits it meets only in part.
        return None if is_lifted and is_open else finding

    def by_amount(self, claim: Claim, passage: Passage) -> Finding | None:
        """Holds a claim's one amount to a passage's one limit, whatever words the two use."""
        stances = {STANCES[rule.modality] for rule in claim.rules}
        stances = stances or {
            "permits" for ending in _ALLOWING if claim.text.rstrip("。").endswith(ending)
        }
        ruled = [(f, rule) for f in passage.sentences for rule in f.rules if rule.quantities]
        if len(stances) != 1 or len(ruled) != 1 or [a.comparator for a in claim.amounts] != ["="]:
            return None
        [stance], [(facts, limited)] = stances, ruled
        for rule in self._rules(limited.action.label, [(facts.start, facts.quote)]):
            if rule.parts["quantity"]:
                reach = rule.reach(claim.amounts, words_of(claim.text))
                if reach and reach.by_amount:
                    return _finding(rule, reach, stance, str(claim.amounts[0]))
        return None

    def judge(self, claim: Claim, near: Mapping[Place, str]) -> Finding | None:
        """`near` gives the passage of each sentence that retrieval found for the claim."""
        findings = [self._on_rule(rule, claim, near) for rule in claim.rules]
        for link in claim.subclasses:
            sub, parent = link.sub.label, link.super.label
            rest = words_of(claim.text).keys() - words_of(f"{sub} {parent}").keys() - _MODAL
            if not rest and parent in self.kinds(sub):
                findings.append(Finding(True, f"{sub} is a kind of {parent}."))
        if false := [finding for finding in findings if finding and not finding.is_true]:
            return false[0]
        is_sweeping = any(words in claim.text.lower() for words in _REGARDLESS)
        return findings[0] if findings and all(findings) and not is_sweeping else None
