"""Compares quantities exactly, across units."""

import operator
from fractions import Fraction
from typing import Literal, NamedTuple

_SCALES = {
    "m": {"mm": "0.001", "cm": "0.01", "km": "1000", "[ft_i]": "0.3048", "[in_i]": "0.0254"}
    | {"[yd_i]": "0.9144", "[mi_i]": "1609.344", "[nmi_i]": "1852"},
    "kg": {"mg": "1e-6", "g": "0.001", "t": "1000", "[lb_av]": "0.45359237"},
    "s": {"min": "60", "h": "3600", "d": "86400", "wk": "604800"},
    "mo": {"a": "12"},
    "L": {"mL": "0.001", "cm3": "0.001", "m3": "1000"},
    "km/h": {"m/s": "3.6", "[mi_i]/h": "1.609344", "[kn_i]": "1.852"},
    "W": {"kW": "1000"},
}
_BASES = {unit: (base, Fraction(n)) for base, units in _SCALES.items() for unit, n in units.items()}
_TESTS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt}

Fit = Literal["the same as", "within", "outside", "more than", "less than", "narrower than"]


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
        sign = {"=": "", "<=": "≤ ", ">=": "≥ "}.get(self.comparator, f"{self.comparator} ")
        unit = self.unit.replace("_i]", "]").translate(str.maketrans("", "", "[]{}"))
        return f"{sign}{self.value:.10g} {unit}"

    def straddles(self, limit: "Amount") -> bool:
        """Whether this is a bound with values on both sides of the limit."""
        if "=" in (self.comparator, limit.comparator) or self.fit(limit) != "outside":
            return False
        return self.comparator[0] == limit.comparator[0] or _TESTS[limit.comparator](
            self.exact, limit.exact
        )

    def fit(self, limit: "Amount") -> Fit:
        """A bound that reaches past the limit is outside it."""
        if self.exact == limit.exact and limit.comparator in ("=", self.comparator):
            return "the same as"
        if limit.comparator == "=":
            return "more than" if self.exact > limit.exact else "less than"
        is_inside = _TESTS[limit.comparator](self.exact, limit.exact)
        if self.comparator == "=":
            return "within" if is_inside else "outside"
        return (
            "narrower than"
            if is_inside and self.comparator[0] == limit.comparator[0]
            else "outside"
        )


def comparisons(stated: list[Amount], limits: list[Amount]) -> list[str]:
    """In words, since an encoder is poor at arithmetic. Each amount meets its nearest limits."""
    found = []
    for amount in dict.fromkeys(stated):
        alike = [limit for limit in dict.fromkeys(limits) if limit.base == amount.base]
        alike.sort(key=lambda limit: abs(limit.exact - amount.exact))
        found += [f"{amount} is {amount.fit(limit)} {limit}" for limit in alike[:2]]
    return found[:3]
