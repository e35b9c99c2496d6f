import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.answer.amounts import Amount


@pytest.mark.parametrize(
    ("stated", "limit", "fit"),
    [
        ((12, "m", "="), (20, "m", "<="), "within"),
        ((25, "m", "="), (20, "m", "<="), "outside"),
        ((20, "m", "="), (20, "m", "<="), "within"),
        ((20, "m", "="), (20, "m", "<"), "outside"),
        ((30, "cm", "<="), (0.3, "m", "<="), "the same as"),
        ((2.5, "t", "="), (3000, "kg", "<"), "within"),
        ((30, "m", "<="), (20, "m", "<="), "outside"),
        ((10, "m", "<="), (20, "m", "<="), "narrower than"),
        ((10, "m", ">="), (20, "m", "<="), "outside"),
        ((0.1, "kW.h", "="), (160, "W.h", "<="), "within"),
        ((0.5, "MPa", "="), (300, "kPa", "<="), "outside"),
        ((90, "min", "="), (1, "h", "="), "more than"),
    ],
)
def test_fit(stated, limit, fit):
    assert Amount(*stated).fit(Amount(*limit)) == fit


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_units_do_not_change_a_comparison(grams, limit):
    inside = Amount(grams, "g", "=").fit(Amount(limit / 1000, "kg", "<="))
    assert (inside == "within") == (grams <= limit)


@pytest.mark.parametrize(
    ("stated", "limit", "words"),
    [
        ((120, "km/h", "="), (60, "km/h", ">"), "120 km/h is more than the rule's 60 km/h"),
        ((16, "a", "="), (16, "a", "<"), "16 years is outside the rule's < 16 years"),
        ((2, "t", ">"), (2, "t", "<"), "> 2 t is outside the rule's < 2 t"),
    ],
)
def test_a_reason_shows_the_bound_where_it_matters(stated, limit, words):
    assert Amount(*stated).versus(Amount(*limit)) == words
