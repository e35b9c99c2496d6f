import shutil
import subprocess
import zlib
from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from kgbuild import KgbuildError
from kgbuild.read import parse
from kgbuild.read.convert import pdf

PICTURE = "q 200 0 0 200 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def file(*pages, unicode="/ToUnicode /Identity-H"):
    """Pages 300 points wide, with room for 20 kanji or 40 letters between margins of 50."""
    system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
    font = f"<< /Subtype /CIDFontType2 /BaseFont /F {system} /DW 1000 /W [32 126 500] /FontDescriptor << /FontBBox [0 0 1000 1000] >> >>"
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 300 400] /Resources << /Font << /F 3 0 R >> >> >>",
        f"<< /Type /Font /Subtype /Type0 /Encoding /Identity-H {unicode} /DescendantFonts [{font}] >>",
    ]
    for page in pages:
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


def lines(*texts, x=50, y=80, size=10, slant="1 0 0 1"):
    return "".join(
        f"BT /F {size} Tf {slant} {x} {400 - y - 14 * n} Tm <{text.encode('utf-16-be').hex()}> Tj ET\n"
        for n, text in enumerate(texts)
    )


def quotes(document):
    return [(s.page, document.text[slice(*s.text.span())]) for s in document.sentences]


def paginated():
    margins = [lines(f"港の規則 {n}", y=30) + lines(f"- {n} -", x=140, y=380) for n in (7, 8, 9)]
    return file(
        margins[0]
        + lines("停止", size=16, y=70)
        + lines("⾞両は、⻘信号であっても、人がいる横断歩", y=300)
        + lines("注 雨の日も同じ。", size=8, y=330),
        margins[1] + lines("道では停止しなければならない。人は、橋で", "走ってはならない。"),
        margins[2] + lines("車は、坂で駐車してはならない。"),
    )


def test_a_sentence_runs_over_lines_pages_and_margins(load):
    document = load("a.PDF", paginated())
    assert quotes(document) == [
        (1, "注 雨の日も同じ。"),
        (1, "車両は、青信号であっても、人がいる横断歩道では停止しなければならない。"),
        (2, "人は、橋で走ってはならない。"),
        (3, "車は、坂で駐車してはならない。"),
    ]
    assert {sentence.section for sentence in document.sentences} == {("停止",)}


def test_the_page_can_be_queried(build, tmp_path):
    (tmp_path / "a.pdf").write_bytes(paginated())
    rows = build(tmp_path / "a.pdf", tmp_path / "kg").query("rules")
    assert [(row["action"], row["page"]) for row in rows] == [("停止", 1), ("走る", 2), ("駐車", 3)]


def test_a_sentence_that_opens_every_page_is_kept(load):
    pages = (lines("次の所で止まる。", place, y=40) for place in ("・橋", "・坂"))
    assert [page for page, _ in quotes(load("a.pdf", file(*pages)))] == [1, 1, 2, 2]


def test_items_are_not_joined_and_a_wrapped_number_is_no_item(outline):
    page = lines(
        "次の所では止まる。その標識の形は、付表の",
        "(1)のとおりとする。",
        "一　橋の上及びその前後の十メートルの部分",
        "二　坂",
    )
    lead = "その標識の形は、付表の(1)のとおりとする。"
    assert outline("a.pdf", file(page))[1:] == [
        lead,
        f"一 橋の上及びその前後の十メートルの部分 < {lead}",
        f"二 坂 < {lead}",
    ]


def test_english_hyphens_ligatures_and_bullets(outline):
    page = (
        lines("You must not use, near a waiting pedes-", "trian or in traﬃc, any kind of a two-", "way:", "\uf0b7 phone")
        + lines("o even an old one", x=70, y=136)
        + lines("\uf0b7 radio", y=150)
    )  # fmt: skip
    lead = "You must not use, near a waiting pedestrian or in traffic, any kind of a two-way:"
    assert outline("a.pdf", file(page)) == [
        lead,
        f"• phone < {lead}",
        "• even an old one < phone",
        f"• radio < {lead}",
    ]


@pytest.mark.parametrize(
    "page",
    [
        lines("車は、夜には、暗い", "トンネルの中で徐行") + lines("する。", x=160),
        "".join(lines(*text, x=x, size=14) for x, text in [(200, "車は、夜には、暗いトン"), (180, "ネルの中で徐行する。")]),
        lines("くるま", size=5, y=70) + lines("車は、夜には、暗いトンネルの中で徐行する", "。") * 2 + lines("社外秘", size=40, y=200, slant=".7 .7 -.7 .7"),
    ],
    ids=["columns", "vertical", "ruby, mock bold and a watermark"],
)  # fmt: skip
def test_layouts(load, page):
    assert quotes(load("a.pdf", file(page))) == [(1, "車は、夜には、暗いトンネルの中で徐行する。")]


def test_a_table_over_two_pages(load):
    def table(*rows):
        return "".join(
            f"{50 + 100 * c} {300 - 30 * r} 100 30 re S\n" + lines(text, x=55 + 100 * c, y=90 + 30 * r)
            for r, row in enumerate(rows)
            for c, text in enumerate(row)
        )  # fmt: skip

    head = ("Vehicle", "Limit")
    pages = table(head, ("Buses and", "50")), table(head, ("coaches", ""), ("Cars", "60"))
    rows = load("a.pdf", file(*pages)).sentences
    assert [(row.page, row.text.plain, row.cells[1].header) for row in rows] == [
        (1, "Buses and coaches | 50", "Limit"),
        (2, "Cars | 60", "Limit"),
    ]


def test_a_scanned_page_among_others_is_named(load, caplog):
    assert quotes(load("a.pdf", file(PICTURE, lines("止まる。")))) == [(2, "止まる。")]
    assert "no text, on page 1." in caplog.text


def scan():
    Image.new("L", (50, 50)).save(data := BytesIO(), "PDF")
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (scan(), "a scan.*OCR"),
        (file(PICTURE + "\n" + lines("1", y=380)), "a scan"),
        (file(lines("止まる。"), unicode=""), "its fonts do not say"),
        (file(""), "there is no text"),
        (file(*[""] * 4), "over the limit of 3 pages"),
        (paginated()[:200], "not a PDF, or a damaged one"),
        (b"<html>Not found</html>", "not a PDF"),
    ],
    ids=["scan", "numbered scan", "fonts", "blank", "long", "cut", "html"],
)
def test_refusals(load, monkeypatch, content, cause):
    monkeypatch.setattr(pdf, "MAX_PAGES", 3)
    with pytest.raises(KgbuildError, match=rf"a\.pdf: {cause}"):
        load("a.pdf", content)


@pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")
def test_every_format_of_the_kyosoku_gives_its_sentences(load, shared, tmp_path):
    text = (shared / "data/text/ja/kyosoku/kyosoku.md").read_text("utf-8")
    text = text[: text.index("## 第4章")]
    document = docx.Document()
    for block in text.split("\n\n"):
        level = block.count("#")
        document.add_paragraph(block.lstrip("# "), f"Heading {level}" if level else None)
    footer = document.sections[0].footer.paragraphs[0]
    footer.text = "教則 "
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"/>'))
    document.save(tmp_path / "a.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    expected = {s.text.plain for s in parse(text, "a.md").sentences}
    for suffix in ("html", "pdf"):
        line = ["soffice", profile, "--headless", "--convert-to", suffix, "a.docx"]
        subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    for name in ("a.docx", "a.html", "a.pdf"):
        found = {s.text.plain for s in load(name, (tmp_path / name).read_bytes()).sentences}
        assert len(found ^ expected) <= 0.02 * len(expected), name


def test_a_stream_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_UNPACKED_BYTES", 2_000_000)
    (tmp_path / "a.pdf").write_bytes(file("@").replace(b"@", zlib.compress(b" " * 3_000_000)))
    with pytest.raises(KgbuildError, match="limit of 2 MB once unpacked"):
        list(pdf.parts(tmp_path / "a.pdf"))
