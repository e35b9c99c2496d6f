"""From what each signal says of a statement to a verdict, a probability and a reason."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from kgbuild.annotation import Rule
from kgbuild.answer.claims import Claim
from kgbuild.answer.lookup import STANCES, Finding
from kgbuild.answer.passages import Excerpt, Passage
from kgbuild.model.arrays import Array, sigmoid, softmax
from kgbuild.model.reading import Scores

Verdict = Literal["true", "false", "unknown"]


class Evidence(Struct, frozen=True):
    document: str
    start: int
    end: int
    text: str

    @classmethod
    def of(cls, passage: Passage, facts: Excerpt) -> Evidence:
        return cls(passage.document, facts.start, facts.end, facts.quote)


class Signals(Struct, frozen=True):
    """What SPARQL found, and each of the reader's probabilities that the statement is true."""

    sparql: Verdict = "unknown"
    term_vector: float = 0.5
    entailment: float = 0.5
    cls: float = 0.5


class Answer(Struct, frozen=True):
    statement: str
    verdict: Verdict
    probability: float
    """That the statement is true."""
    reason: str
    evidence: tuple[Evidence, ...] = ()
    """The deciding sentence first."""
    signals: Signals = Signals()

    def _repr_html_(self) -> str:
        from kgbuild.pages import render

        return render("notebook/answer.html", answer=self)


class Weights(Struct, frozen=True):
    """`verdict.json` in a model's folder."""

    entailment: float = 0.5
    term_vector: float = 0.3
    sparql: float = 3.0
    """Not fitted, as it speaks on too few statements. It outweighs a reader that is 90% sure."""
    lean: float = 0.2
    """Log odds added for "true", which moves the line between the two verdicts."""
    relevance: float = 0.4
    """The odds that a passage needs of deciding the statement."""
    sure: float = 0.75
    """The probability that a verdict needs."""


class Reading(NamedTuple):
    passage: Passage
    rank: float
    """The retriever's log probability."""
    scores: Scores


class Case(NamedTuple):
    """All that was found out about a claim."""

    claim: Claim
    readings: list[Reading]
    finding: Finding | None
    ruling: Passage | None
    """Where the rule behind the finding stands."""
    clauses: list[Case]

    @property
    def shares(self) -> Array:
        """How far each passage counts."""
        return softmax([(r.scores.relevance + r.rank) / 2 for r in self.readings])

    @property
    def relevance(self) -> float:
        return sigmoid(max(reading.scores.relevance for reading in self.readings))

    def mean(self, head: str) -> float:
        return float(self.shares @ [getattr(reading.scores, head) for reading in self.readings])

    @property
    def heads(self) -> Array:
        """The reader's log odds, which count for less where no passage decides."""
        return np.array([self.mean("entailment"), self.mean("term_vector")]) * self.relevance**0.5

    def odds(self, weights: Weights) -> float:
        """Log odds. The clauses are as true as the least of them."""
        found = 0 if self.finding is None else 1 if self.finding.is_true else -1
        whole = float(self.heads @ (weights.entailment, weights.term_vector))
        whole += weights.sparql * found + weights.lean * self.relevance
        return (whole + min((c.odds(weights) for c in self.clauses), default=whole)) / 2


def _act(rule: Rule) -> str:
    """A rule against riding without a helmet does not simply prohibit riding."""
    terms = rule.objects, rule.places, rule.times, rule.tools
    is_limited = any((*terms, rule.conditions, rule.exceptions, rule.manners, rule.quantities))
    return f"{STANCES[rule.modality]} “{rule.action.label}”{' in some cases' * is_limited}"


def _said(passage: Passage) -> str:
    acts = dict.fromkeys(map(_act, passage.sentences[0].rules))
    return f"The rule, which {' and '.join(list(acts)[:3])}," if acts else "The text"


def _grounds(case: Case, is_true: bool) -> tuple[str, list[Passage]]:
    """The reason for a verdict, and the passages that speak for it."""
    ranked = sorted(zip(case.shares, case.readings, strict=True), key=lambda pair: -pair[0])
    agreeing = [(s, r.passage) for s, r in ranked if (r.scores.entailment > 0) == is_true]
    passages = [p for n, (share, p) in enumerate(agreeing) if share > 0.25 or not n]
    passages = passages or [ranked[0][1].passage]
    if case.finding and case.finding.is_true == is_true:
        return case.finding.reason, [*filter(None, [case.ruling]), *passages]
    reason = f"{_said(passages[0])} {'supports' if is_true else 'contradicts'} the statement."
    for stated, limit in [c for c in case.claim.compared(passages[0]) if c.is_sure][:1]:
        reason += f" {stated.amount.versus(limit.amount)}."
    return reason, passages


def answer(statement: str, case: Case, weights: Weights) -> Answer:
    probability = sigmoid(case.odds(weights))
    is_true = probability > 0.5
    verdict: Verdict = "true" if is_true else "false"
    weakest = min(case.clauses, key=lambda clause: clause.odds(weights), default=None)
    if weakest and not is_true and weakest.odds(weights) < 0:
        reason, passages = _grounds(weakest, is_true)
        reason = f"On “{weakest.claim.text}”: {reason}"
    else:
        reason, passages = _grounds(case, is_true)
    if case.relevance < weights.relevance and not case.finding:
        verdict, reason, passages = "unknown", "No rule in the store speaks to the statement.", []
    elif max(probability, 1 - probability) < weights.sure:
        verdict, reason = "unknown", "The closest rules do not settle the statement."
    quotes = (Evidence.of(passage, facts) for passage in passages for facts in passage.sentences)
    found = case.finding
    signals = Signals(
        "unknown" if found is None else "true" if found.is_true else "false",
        *(round(sigmoid(case.mean(head)), 3) for head in ("term_vector", "entailment", "cls")),
    )
    evidence = tuple(dict.fromkeys(quotes))
    return Answer(statement, verdict, round(probability, 4), reason, evidence, signals)
