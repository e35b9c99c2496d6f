"""Scores answers against the right ones."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from kgbuild.answer.questions import Question
from kgbuild.answer.verdict import Answer

Marked = Sequence[tuple[Question, Answer]]
_SPARQL = {"true": 1.0, "false": 0.0, "unknown": 0.5}
BINS = 5


def _interval(share: float, count: int, z: float = 1.96) -> tuple[float, float]:
    """Wilson's, at 95%."""
    middle = share + z * z / (2 * count)
    spread = z * math.sqrt(share * (1 - share) / count + z * z / (4 * count**2))
    return (middle - spread) / (1 + z * z / count), (middle + spread) / (1 + z * z / count)


def row(signal: str, odds: Sequence[float], answered: Sequence[bool]) -> dict[str, Any]:
    """`odds` are the probabilities given to the right answers. An even one counts as half right."""
    right = [0.5 if p == 0.5 else float(p > 0.5) for p in odds]
    bins: dict[int, float] = {}
    for p, credit in zip(odds, right, strict=True):
        sureness = max(p, 1 - p)
        place = min(int((sureness - 0.5) * 2 * BINS), BINS - 1)
        bins[place] = bins.get(place, 0) + sureness - credit
    given = [credit for credit, is_given in zip(right, answered, strict=True) if is_given]
    low, high = _interval(fmean(right), len(right))
    figures = {
        "accuracy": fmean(right),
        "low": low,
        "high": high,
        "answered": len(given) / len(right),
        "right_if_answered": fmean(given or [0]),
        "calibration_error": sum(map(abs, bins.values())) / len(right),
    }
    return {"signal": signal, "questions": len(right)} | {
        k: round(v, 3) for k, v in figures.items()
    }


def score_rows(marked: Marked) -> list[dict[str, Any]]:
    signals = {
        "verdict": [answer.probability for _, answer in marked],
        "sparql": [_SPARQL[answer.signals.sparql] for _, answer in marked],
    } | {
        name: [getattr(answer.signals, name) for _, answer in marked]
        for name in ("entailment", "term_vector", "cls")
    }
    verdicts = [answer.verdict != "unknown" for _, answer in marked]
    return [
        row(
            name,
            [p if q.answer else 1 - p for p, (q, _) in zip(odds, marked, strict=True)],
            verdicts if name == "verdict" else [p != 0.5 for p in odds],
        )
        for name, odds in signals.items()
    ]


def error_rows(marked: Marked, count: int) -> list[dict[str, Any]]:
    """The surest first."""
    wrong = [(q, answer) for q, answer in marked if (answer.probability > 0.5) != q.answer]
    wrong.sort(key=lambda pair: -abs(pair[1].probability - 0.5))
    return [
        {
            "id": str(question.id),
            "statement": question.statement,
            "answer": question.answer,
            "verdict": answer.verdict,
            "probability": answer.probability,
            "reason": answer.reason,
            "evidence": " / ".join(evidence.text for evidence in answer.evidence),
        }
        for question, answer in wrong[:count]
    ]
