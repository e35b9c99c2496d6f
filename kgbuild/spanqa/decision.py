"""From the odds of a relation's two questions and of the first pass to its probability."""

from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from kgbuild.model.arrays import sigmoid

Odds = tuple[float, float, float]
"""Log odds: by the first pass, by the question that is more for it, and by the other."""
_PULL = 3.0
"""How hard a fit is drawn to the default, which matters where the dev split is small."""


class Candidate(NamedTuple):
    """A relation between two terms, which are in the order of its roles."""

    name: str
    terms: tuple[int, int]
    odds: Odds
    is_taught: bool
    """Whether the model had examples of it."""


class Decision(Struct, frozen=True):
    weights: Odds = (0.5, 0.25, 0.25)
    bias: float = 0.0
    threshold: float = 0.5

    def probability(self, odds: Odds) -> float:
        return sigmoid(sum(map(mul, self.weights, odds, strict=True)) + self.bias)


EITHER = Decision((0, 1, 0))
"""The paper's rule: a relation holds if either question is answered by the other term."""
FIRST_PASS = Decision((1, 0, 0))


def calibrated(odds: Sequence[Odds], truths: Sequence[bool]) -> Decision:
    """A logistic regression, in which no odds may count against the relation."""
    from scipy.optimize import minimize

    inputs, signs = np.c_[odds, np.ones(len(odds))], np.where(truths, 1, -1)
    default = np.array([*Decision().weights, 0])

    def loss(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, -signs * (inputs @ weights)).sum()
        return misfit + _PULL * ((weights - default) ** 2).sum()

    first, high, low, bias = (
        minimize(loss, default, bounds=[(0, None)] * 3 + [(None, None)]).x.round(3).tolist()
    )
    return Decision((first, high, low), bias)


def with_threshold(decision: Decision, f1: Callable[[Decision], float]) -> Decision:
    """The one whose neighbourhood scores best, since a lone peak is luck."""
    thresholds = map(sigmoid, np.linspace(-4, 4, 33))
    choices = [Decision(decision.weights, decision.bias, round(t, 3)) for t in thresholds]
    return choices[1 + int(np.convolve(list(map(f1, choices)), [1, 1, 1], "valid").argmax())]
