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
