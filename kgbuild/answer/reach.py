"""How far a stored rule reaches: whether its limits and exceptions take in a case."""

from typing import Any, NamedTuple

from kgbuild.answer.amounts import Amount
from kgbuild.answer.wording import gist
from kgbuild.language import en, ja

Place = tuple[int, str]
"""A sentence's start and text."""
Row = dict[str, Any]

_LIFTED = {
    "requires": "waives",
    "waives": "requires",
    "prohibits": "permits",
    "permits": "prohibits",
}
"""What a rule says of a case that its limit or exception leaves out."""
_VAGUE = {
    word
    for name in (
        *(*ja.table("units"), *ja.table("rates"), *ja.table("comparators"), *ja.words("spots")),
        *(*en.table("units"), *en.table("comparators_before"), *en.table("comparators_after")),
    )
    for word, _ in gist(name)
}
"""Quantities are compared as numbers, and not by their words."""
MET = 0.7
"""The share of a phrase's words that a statement needs, to be speaking of it."""


class _Fit(NamedTuple):
    name: str
    note: str
    row: Row


class Reach(NamedTuple):
    """How a rule bears on a case."""

    stance: str
    is_lifted: bool
    notes: list[str]
    by_amount: bool


def words_of(text: str) -> dict[str, bool]:
    return {w: is_negated for w, is_negated in gist(text) if not w[0].isdigit() and w not in _VAGUE}


def holds(phrase: str, said: dict[str, bool]) -> bool:
    """Whether a statement has the phrase's words, and does not negate it."""
    words = words_of(phrase)
    shared = words.keys() & said.keys()
    return len(shared) >= MET * len(words) and not sum(words[w] != said[w] for w in shared) % 2


def _limit(row: Row) -> Amount:
    return Amount(row["value"], row["unit"], row["comparator"])


class Stored(NamedTuple):
    stance: str
    place: Place
    parts: dict[str, list[Row]]

    def values(self, *roles: str) -> list[str]:
        return [str(row["value"]) for role in roles for row in self.parts[role]]

    def measures(self, amounts: list[Amount]) -> bool:
        """Whether it sets a limit on the like of one of these."""
        return any(_limit(row).base == a.base for row in self.parts["quantity"] for a in amounts)

    def _fits(self, rows: list[Row], amounts: list[Amount]) -> list[_Fit] | None:
        """None unless each limit meets exactly one of the amounts, wholly or not at all."""
        fits = []
        for row in rows:
            limit = _limit(row)
            alike = [amount for amount in amounts if amount.base == limit.base]
            fit = alike[0].fit(limit) if len(alike) == 1 else None
            if fit not in ("the same as", "within", "outside") or alike[0].straddles(limit):
                return None
            fits.append(_Fit(fit, alike[0].versus(limit), row))
        return fits

    def _inside(self, *roles: str) -> list[list[Row]]:
        """The quantities that stand in each phrase."""
        return [
            [row for row in self.parts["quantity"] if p["start"] <= row["start"] < p["end"]]
            for role in roles
            for p in self.parts[role]
        ]

    def reach(self, amounts: list[Amount], said: dict[str, bool]) -> Reach | None:
        excepted, aside = [], self._inside("exception")
        for phrase, rows in zip(self.values("exception"), aside, strict=True):
            met = self._fits(rows, amounts) if rows else None
            is_met = met and all(fit.name != "outside" for fit in met)
            if is_met if rows else words_of(phrase) and holds(phrase, said):
                excepted.append(f"“{phrase}” is an exception")
        limits = [row for row in self.parts["quantity"] if not any(row in rows for rows in aside)]
        fits = self._fits(limits, amounts)
        if fits is None or (amounts and not self.parts["quantity"]):
            return None
        fits = [fit for fit in fits if fit.name != "the same as"]
        # A duty's limit is what it demands, unless it stands in a condition.
        scope = [row for rows in self._inside("condition") for row in rows]
        demands = [fit for fit in fits if self.stance == "requires" and fit.row not in scope]
        outside = [fit for fit in fits if fit.name == "outside"]
        is_lifted = bool(excepted) or any(fit not in demands for fit in outside)
        stance = self.stance if not demands else "prohibits" if outside else "permits"
        notes = [fit.note for fit in outside or fits] + excepted
        return Reach(_LIFTED[self.stance] if is_lifted else stance, is_lifted, notes, bool(fits))
