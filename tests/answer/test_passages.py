import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.annotation import Annotation, Facts
from kgbuild.answer.passages import LONGEST, Outline, size


def passages(facts_of, text):
    return list(Outline("rules.md", Annotation(text, "", facts_of(text))))


def test_an_item_has_its_heading_its_lead_in_and_their_proviso(facts_of):
    text = "# 駐車\n\n次の場所では駐車してはならない。ただし、故障のときは別とする。\n\n- 橋の上\n- トンネル\n"
    expected = (
        "[駐車] 次の場所では駐車してはならない。 ただし、故障のときは別とする。 橋の上 トンネル"
    )
    assert passages(facts_of, text)[-1].text == expected


def test_a_row_reads_with_its_headers_and_without_markup(facts_of):
    [row] = passages(facts_of, "| Vehicle | Limit |\n|---|---|\n| **Bus** | 50 mph |\n")
    assert row.text == "Vehicle: Bus; Limit: 50 mph"


@given(
    st.lists(st.sampled_from(["車", "𠮷", "a", "、", "長い語句" * 20, " word" * 40]), min_size=1)
)
def test_no_part_of_a_long_sentence_is_lost(parts):
    text = "".join(f"{part}{number}" for number, part in enumerate(parts))
    found = [p.text for p in Outline("a.txt", Annotation(text, "", (Facts(0, len(text), "ja"),)))]
    assert all(size(piece) <= LONGEST + 6 for piece in found)
    rest = iter("".join(found))
    assert all(character in rest for character in text)


def test_a_definition_joins_the_rule_that_uses_its_term(facts_of):
    text = "「危険物」とは、花火及び灯油をいう。\n\n窓を開けましょう。\n\n危険物を持ち込んではならない。\n"
    definition, other, rule = passages(facts_of, text)
    assert rule.explained([other, definition], "花火を持ち込んでよい。").positions == (2, 0)
    assert other.explained([definition], "花火を持ち込んでよい。") == other


@pytest.mark.parametrize(
    ("headings", "heading"),
    [
        (["Rules for cyclists (59 to 82)", "Overview", "Rule 59"], "Rules for cyclists > Overview"),
        (["第三章 車両", "第四節 追越し等", "第二十六条の二(進路の変更)"], "追越し等 > 進路の変更"),
        (["Zone 30", "50 cc mopeds (under 18)"], "Zone 30 > 50 cc mopeds (under 18)"),
        (["第一種免許", "Part II: Fees"], "第一種免許 > Fees"),
    ],
)
def test_the_heading_says_whom_and_what_the_rule_is_about(headings, heading):
    facts = Facts(0, 5, "en", tuple(headings))
    [passage] = Outline("a.md", Annotation("Stop.", "", (facts,)))
    assert passage.text == f"[{heading}] Stop."


def test_neighbours_are_read_together_in_the_order_of_the_text(facts_of):
    text = "# A\n\nIce is a danger.\n\nUse a high gear.\n\n# B\n\nWear a belt.\n"
    first, second, third = passages(facts_of, text)
    assert second.joined(first).text == "[A] Ice is a danger. Use a high gear."
    assert second.joined(third) is None
