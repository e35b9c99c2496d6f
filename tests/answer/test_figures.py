"""What the reader is told of a statement's figures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.annotation import Annotation
from kgbuild.answer.claims import claims_of
from kgbuild.answer.figures import figures_in
from kgbuild.answer.passages import Outline

TABLE = "Limits:\n\n| Room | Most |\n|---|---|\n| Oak | 6 kg |\n| Elm | 4 kg |\n| Ash | 4 kg |\n"


@pytest.mark.parametrize(
    ("rule", "read"),
    [
        ("Loads over 2 tonnes are barred.", "A 2,500 kg (over 2 tonnes) load may cross."),
        ("Loads over 2 tonnes are barred.", "A 900 kg (not over 2 tonnes) load may cross."),
        ("Loads over 2 tonnes are barred.", "Loads over 2 tonnes are barred."),
        ("Loads over 2 tonnes are barred.", "A load of 3 metres may cross."),
        ("Nobody under 16 may steer.", "A 15-year-old (less than 16) may steer."),
        ("Bring up to four guests. See Rule 6.", "You may bring 5 (more than four) guests."),
        ("Go at 50 to 100 km/h.", "You may go at 120 km/h (not 50 to 100 km/h)."),
        ("Be quiet from 10 p.m. to 6 a.m.", "You may sing at 1 am (after 10 p.m.)."),
        ("利用は４５分以内とする。", "1時間 (45分以内でない)使ってよい。"),
        ("歌は午後9時まで認める。", "一時停止して、夜10時半 (午後9時より後)に歌ってよい。"),
        ("5万円以上は報告すること。", "Takings of 40,000 (not 5万円以上) are reported."),
        ("Stay on the path. See section 4.", "You may bring 3 guests."),
        ("The gate closes at midnight.", "You may leave at 5 pm (before midnight)."),
        ("午後10時以降は禁止する。", "深夜1時 (午後10時より後)に歌ってよい。"),
        ("午後1時から5時まで開く。", "夕方6時 (5時より後)に入れる。"),
        (TABLE, "Elm takes 5 kg (more than 4 kg)."),
    ],
)
def test_a_figure_is_followed_by_the_limit_in_its_own_words(facts_of, extractor, rule, read):
    passage, *_ = Outline("rules.md", Annotation(rule, "", facts_of(rule)))
    before, _, note = read.partition(" (")
    [claim] = claims_of([before + note.partition(")")[2]], extractor)
    assert claim.pair(passage)[1].text == read


def test_a_clause_has_its_own_figures(extractor):
    text = "2トンの車は、橋で駐車してはならないが、5分停車してもよい。"
    clause = claims_of([text], extractor)[0].clauses[1]
    assert [clause.text[: f.end] for f in clause.figures] == ["2トン", "2トンの車は、5分"]


def test_a_statement_of_many_numbers_stays_short(facts_of, extractor):
    rule = "Lockers 11, 12 and 13 are free."
    [passage] = Outline("rules.md", Annotation(rule, "", facts_of(rule)))
    [claim] = claims_of(["Use " + "20 or " * 150], extractor)
    assert len(claim.text) < len(claim.pair(passage)[1].text) < 1.5 * len(claim.text)


@given(st.integers(0, 23), st.integers(0, 59))
def test_every_way_to_write_a_time_gives_the_same_one(hour, minute):
    half, twelve = hour >= 12, hour % 12
    spellings = [
        f"{hour}:{minute:02}",
        f"{twelve or 12}.{minute:02} {'ap'[half]}m",
        f"{hour}時{minute}分",
        f"午{'前後'[half]}{twelve}時{minute}分",
    ]
    found = {str(figure.amount) for text in spellings for figure in figures_in(text, [], 0)}
    assert found == {spellings[0]}
