import re
import tomllib
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.annotation import Annotation, Facts
from kgbuild.answer.verdict import Answer, Evidence
from kgbuild.pages import STATIC
from kgbuild.pages.atlas import Atlas
from kgbuild.pages.book import PAGE, Book, Books
from kgbuild.pages.words import Words
from kgbuild.query import named_queries
from kgbuild.read import parse


def book_of(text):
    sentences = (
        Facts(*s.text.span(), "ja", s.section, wording=s.wording)
        for s in parse(text, "a.md").sentences
    )
    return Book("a.md", Annotation(text, "", tuple(sentences)))


@given(
    st.lists(
        st.sampled_from(["𠮷", "**車**", "（注）", "ﾌﾞ", "㎞", "[道](a.md)", "&lt;", "🚗"]),
        max_size=6,
    )
)
def test_a_mark_lands_on_its_term(parts):
    text = f"まず{'で'.join(parts)}でトンネルを通る。"
    book, start = book_of(text), text.index("トンネル")
    pieces = book.pieces(book.sentences[0], [(start, start + 4), (start + 1, start + 2)])
    assert [piece.text for piece in pieces if piece.span] == ["トンネル"]
    assert book.locate(book.sentences[0], "トンネル", 0) == (start, start + 4)
    assert not set("*[") & set("".join(piece.text for piece in pieces))


def test_items_keep_their_numbers():
    book = book_of(
        "次のとおり。\r\n\r\n**２**　走る。\r\n\r\n- 一　止まる。\r\n- 曲がる。\r\n\r\n1. 戻る。"
    )
    assert list(map(book.marker, book.positions)) == ["", "２", "一", "", "1."]


def test_pages_are_small_and_hold_every_sentence_once(sample):
    atlas = Atlas(Books(sample.store), sample.view())
    [book] = map(atlas.book, atlas.documents)
    assert list(chain(*book.pages)) == list(book.positions)
    assert max(sum(len(book.sentences[n].tags) for n in page) for page in book.pages) < 2 * PAGE
    assert all(n in book.pages[book.page_at(book.sentences[n].start)] for n in book.positions)


def test_the_filter_finds_what_the_named_query_does(sample):
    atlas = Atlas(Books(sample.store), sample.view())
    rules = atlas.filtered(
        (r for r in atlas.rules if r.modality == "prohibition"), place="トンネル"
    )
    found = {atlas.view.source(rule.node).text for rule in rules}
    assert (
        found == {row["sentence"] for row in sample.query("forbidden", place="トンネル")} != set()
    )


def test_every_word_has_both_languages():
    tables = tomllib.loads(STATIC.with_name("words.toml").read_text("utf-8"))
    assert set(tables["queries"]) == set(named_queries())
    for english, japanese in tables["words"].values():
        assert set(re.findall(r"\{(\w+)", english)) == set(re.findall(r"\{(\w+)", japanese))
    templates = "".join(
        path.read_text("utf-8") for path in STATIC.with_name("templates").rglob("*.html")
    )
    assert set(re.findall(r'\bt\(["\'](\w+)["\'][,)]', templates)) <= set(tables["words"])


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        (
            "The rule, which prohibits “駐車” in some cases and permits “停車”, contradicts the statement.",
            "「駐車」を一定の場合に禁止し、「停車」を許可する規則が、この文と食い違っています。",
        ),
        (
            "On “止まる”: The text supports the statement. 3 m is less than the rule's 5 m.",
            "「止まる」について: 本文の記述が、この文を裏付けています。3 m は規則の「5 m」を下回ります。",
        ),
        (
            "The text contradicts the statement. -18 °C is outside the rule's < -18 °C.",
            "本文の記述が、この文と食い違っています。-18 °C は規則の「< -18 °C」に当たりません。",
        ),
        (
            "“故障” is an exception, so the rule permits what the statement prohibits: 駐車.",
            "「故障」は例外です。そのため、この文は「駐車」を禁止するもので、規則はそれを許可しています。",
        ),
    ],
)
def test_reasons_are_translated(english, japanese):
    assert (Words("ja").message(english), Words("en").message(english)) == (japanese, english)


def test_results_display_in_a_notebook(sample):
    table = sample.query('SELECT ("<b>" AS ?x) ?nothing { ?rule a kg:Rule }')._repr_html_()
    assert (table.count("&lt;b&gt;"), "None" in table, "the first 100" in table) == (
        100,
        False,
        True,
    )
    assert re.search(r"1 document, [\d,]+ sentences.*handbook.md", sample._repr_html_(), re.S)
    answer = Answer("<i>", "false", 0.1, "Why", (Evidence("a.md", 0, 3, "<u>"),))._repr_html_()
    assert re.search("&lt;i&gt;.*False.*10%.*Why.*&lt;u&gt;.*a.md", answer, re.S)


def test_a_report_refuses_the_options_for_ontologies(sample, tmp_path):
    with pytest.raises(KgbuildError, match="Leave out --light"):
        sample.export(tmp_path / "report.html", light=True)
