import html

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.language.script import plain

RULE = "①の道では徐行する。"


@pytest.mark.parametrize(
    "page",
    [
        "<ruby>徐行<rp>(</rp><rt>じょこう</rt><rp>)</rp></ruby>する。",
        "<title>題</title><style>p{}</style><script>a='止まる。'</script><p><b>徐</b>行\n  する。",
        "<header>市役所</header><nav><ul><li>戻る</ul></nav><form>徐行する。<button>送る</button></form><footer>転載禁止</footer>",
        "<div>広告</div><main><aside>徐行する。</aside></main><div>広告</div>",
        "<p hidden>止まる。<p style='DISPLAY: none'>止まる。<p>徐行<del>しない</del>する。<sup><a href='#n'>1</a></sup><!-- 注 -->",
        "<button aria-controls=a></button><div id=a hidden>徐行する。</div>",
        "<table><tr><td><h2>題</h2><td><p>徐行する。</table>",
        "<table><tr><td><table><tr><td>徐行する。</table></table>",
        "<font><div>" * 2000 + "徐行する。",
    ],
    ids=["ruby", "head", "frame", "main", "hidden", "folded", "layout", "nested", "unclosed"],
)
def test_only_the_text_is_read(load, page):
    document = load("a.HTM", page)
    assert [document.text[slice(*s.text.span())] for s in document.sentences] == ["徐行する。"]


@pytest.mark.parametrize(
    ("declared", "content"),
    [
        ("Shift_JIS", RULE.encode("cp932")),
        ("Shift_JIS", RULE.encode()),
        ("utf-8", RULE.encode("cp932")),
        ("EUC-JP", b"\xad\xa1" + RULE[1:].encode("euc_jp")),
    ],
)
def test_encodings(load, declared, content):
    assert load("a.html", f"<meta charset={declared}>".encode() + content).text.strip() == RULE


def test_lists(outline):
    page = """<p>Do not stop:<ol type=a><li><p>on a bridge<li>near:<ul><li>a school</ul><li value=5>here</ol>
        <p>次の所<br>・橋<br>・坂<br><br>次の物<table><tr><td>(1)<td>石<tr><td>(2)<td>砂</table>"""
    assert outline("a.html", page) == [
        "Do not stop:",
        "a. on a bridge < Do not stop:",
        "b. near: < Do not stop:",
        "• a school < near:",
        "e. here < Do not stop:",
        "次の所",
        "・ 橋 < 次の所",
        "・ 坂 < 次の所",
        "次の物",
        "(1) 石 < 次の物",
        "(2) 砂 < 次の物",
    ]


def test_a_row_holds_the_cells_that_span_it(load):
    page = """<h1>表</h1><table><tr><th rowspan=2>車<th colspan=2>速度<tr><th>昼<th>夜
        <tr><td rowspan=2>バス<td>60<td>a | b<tr><td><td>40</table>"""
    rows = load("a.html", page).sentences
    assert [[(c.header, r.text.plain[c.start : c.end]) for c in r.cells] for r in rows] == [
        [("車", "バス"), ("速度 昼", "60"), ("速度 夜", "a | b")],
        [("車", "バス"), ("速度 夜", "40")],
    ]
    assert rows[0].section == ("表",)


def test_a_page_that_a_script_fills_is_refused(load):
    with pytest.raises(KgbuildError, match=r"a\.html: there is no text.*script"):
        load("a.html", "<div id=app></div><script src=app.js></script>")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text("a*_`~[]()<>&#|=\\! \t\f", max_size=20),
    st.sampled_from(["<p>", "<ul><li>", "<table><tr><td>a<td>"]),
)
def test_the_author_s_characters_are_never_markup(load, text, opening):
    text = f"|{text}x"
    document = load("a.html", opening + html.escape(text))
    [sentence] = document.sentences
    assert sentence.text.plain.endswith(plain(text))
    assert document.text[slice(*sentence.text.span())].endswith(plain(text))
    assert sentence.page is None
