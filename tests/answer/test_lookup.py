"""The SPARQL signal by itself."""

import pytest

from kgbuild.answer.claims import claims_of
from kgbuild.answer.lookup import Lookup

RULES = """車は、消火栓から20メートル以内の場所に駐車してはならない。

車は、トンネルで追越しをしてはならない。ただし、車両通行帯がある場合は、この限りでない。

バスは、踏切で一時停止しなければならない。

歩行者がいる安全地帯では、徐行しなければならない。

Hikers must not camp within 50 metres of the lake.

Hikers must not camp within 100 metres of the lake for more than 3 days.

Visitors must not smoke in the garden.

Trams must travel at 50 to 100 km/h.

A dinghy is a boat that has no cabin.
"""


@pytest.fixture(scope="module")
def judge(build, extractor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    (folder / "rules.md").write_text(RULES, "utf-8")
    graph = build(folder / "rules.md", folder / "kg")
    near = {
        (row["start"], row["sentence"]): RULES[row["start"] :].split("\n")[0]
        for row in graph.query("rules")
    }
    return lambda text: Lookup(graph.query).judge(claims_of([text], extractor)[0], near)


@pytest.mark.parametrize(
    ("statement", "is_true"),
    [
        ("車は、消火栓から12mの場所に駐車してもよい。", False),
        ("車は、消火栓から25mの場所に駐車してもよい。", True),
        ("車は、消火栓から30m以内の場所に駐車してもよい。", None),
        ("車は、消火栓から30m以上の場所に駐車してもよい。", True),
        ("Trams may travel at 30 km/h.", False),
        ("Trams may travel at 70 km/h.", True),
        ("原付は、トンネルで追い越しをしてはいけない。", True),
        ("車両通行帯があるトンネルでは、車は追越しをしてもよい。", True),
        ("バスは、踏切で一時停止しなくてもよい。", False),
        ("Visitors may smoke in the garden.", False),
        ("A dinghy is a kind of boat.", True),
        ("自転車は、踏切で一時停止しなくてもよい。", None),
        ("Visitors may smoke in the lobby.", None),
        ("歩行者がいる安全地帯では、徐行しなければならない。", True),
        (
            "安全地帯では、歩行者がいるいないにかかわらず（いなくても）、徐行しなければならない。",
            None,
        ),
        ("Hikers may camp 20 metres from the lake.", False),
        ("Hikers may camp 80 metres from the lake.", None),
        ("車は、トンネルで点灯しなければならない。", None),
    ],
)
def test_verdict(judge, statement, is_true):
    finding = judge(statement)
    assert (finding and finding.is_true) == is_true


def test_the_reason_gives_the_comparison(judge):
    assert judge("車は、消火栓から12mの場所に駐車してもよい。").reason == (
        "12 m is less than the rule's 20 m, so the rule prohibits what the statement permits: 駐車."
    )


@pytest.mark.parametrize(
    ("statement", "second"),
    [
        ("歩行者は通行できるが、自転車は通行してはならない。", "自転車は通行してはならない。"),
        ("車は、駐車してはならないが、停車してもよい。", "車は、停車してもよい。"),
        ("橋で駐車してはならないが、停車してもよい。", "停車してもよい。"),
    ],
)
def test_a_clause_takes_the_topic_unless_it_has_its_own(extractor, statement, second):
    assert claims_of([statement], extractor)[0].clauses[1].text == second
