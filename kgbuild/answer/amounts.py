"""Compares quantities exactly, across units."""

import operator
from fractions import Fraction
from typing import NamedTuple

_SCALES = {
    "m": {"mm": "0.001", "cm": "0.01", "km": "1000", "[ft_i]": "0.3048", "[in_i]": "0.0254"}
    | {"[yd_i]": "0.9144", "[mi_i]": "1609.344", "[nmi_i]": "1852"},
    "kg": {"mg": "1e-6", "g": "0.001", "t": "1000", "[lb_av]": "0.45359237"},
    "s": {"min": "60", "h": "3600", "d": "86400", "wk": "604800"},
    "mo": {"a": "12"},
    "L": {"mL": "0.001", "cm3": "0.001", "m3": "1000"},
    "km/h": {"m/s": "3.6", "[mi_i]/h": "1.609344", "[kn_i]": "1.852"},
    "W": {"kW": "1000"},
    "W.h": {"kW.h": "1000"},
    "kPa": {"MPa": "1000"},
    "m2": {"cm2": "0.0001"},
}
_BASES = {unit: (base, Fraction(n)) for base, units in _SCALES.items() for unit, n in units.items()}
_NAMES = {"a": "years", "mo": "months", "d": "days", "mi/h": "mph", "Cel": "°C"}
_SIGNS = {"=": "", "<": "< ", "<=": "≤ ", ">=": "≥ ", ">": "> "}
_TESTS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt}

CLOCK = "{clock}"
"""The unit of a time of day, in minutes from midnight."""
_DAY = 24 * 60


class Amount(NamedTuple):
    value: float
    unit: str
    comparator: str

    @property
    def base(self) -> str:
        return _BASES.get(self.unit, (self.unit, 1))[0]

    @property
    def exact(self) -> Fraction:
        return Fraction(str(self.value)) * _BASES.get(self.unit, (self.unit, 1))[1]

    def __str__(self) -> str:
        if self.unit == CLOCK:
            return "{}:{:02}".format(*divmod(int(self.value), 60))
        unit = self.unit.replace("_i]", "]").translate(str.maketrans("", "", "[]{}"))
        return f"{self.value:.10g} {_NAMES.get(unit, unit)}".strip()

    def gap(self, other: Amount) -> Fraction:
        """By how much this is the greater. 1:00 is later than 23:00."""
        if "" in (self.unit, other.unit):
            return Fraction(str(self.value)) - Fraction(str(other.value))
        gap = self.exact - other.exact
        is_overnight = self.unit == CLOCK and abs(gap) > _DAY * 3 / 4
        return (gap + _DAY // 2) % _DAY - _DAY // 2 if is_overnight else gap

    def order(self, other: Amount) -> str:
        if not (gap := self.gap(other)):
            return "the same as"
        words = ("earlier", "later") if self.unit == CLOCK else ("less", "more")
        return f"{words[gap > 0]} than"

    def versus(self, limit: Amount) -> str:
        """In words. Where the numbers alone do not show how the two stand, with their bounds."""
        if limit.comparator == "=" or (self.comparator == "=" and self.gap(limit)):
            return f"{_SIGNS[self.comparator]}{self} is {self.order(limit)} the rule's {limit}"
        stated, bound = (f"{_SIGNS[amount.comparator]}{amount}" for amount in (self, limit))
        return f"{stated} is {self.fit(limit)} the rule's {bound}"

    def straddles(self, limit: Amount) -> bool:
        """Whether this is a bound with values on both sides of the limit."""
        if "=" in (self.comparator, limit.comparator) or self.fit(limit) != "outside":
            return False
        is_inside = _TESTS[limit.comparator](self.gap(limit), 0)
        return is_inside or self.comparator[0] == limit.comparator[0]

    def fit(self, limit: Amount) -> str:
        """Its `order`, unless the limit is another bound: then "within", "outside" or "narrower
        than". A bound that reaches past the limit is outside it."""
        gap = self.gap(limit)
        if limit.comparator == "=" or (not gap and limit.comparator == self.comparator):
            return self.order(limit)
        if not _TESTS[limit.comparator](gap, 0):
            return "outside"
        if self.comparator == "=":
            return "within"
        return "narrower than" if self.comparator[0] == limit.comparator[0] else "outside"
