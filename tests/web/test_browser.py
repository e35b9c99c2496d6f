"""Walks the screens in headless Chromium."""

import re

from playwright.sync_api import expect


def read(page, site):
    page.goto(site.url)
    page.get_by_role("link", name=site.source.name).click()


def test_a_document_is_read_with_its_terms_links_and_rules(page, site):
    read(page, site)
    expect(page.locator(".card").first).to_have_text(
        re.compile(r"must not 駐車\s+Who車\s+Whereトンネル\s+Except故障したとき")
    )
    expect(page.locator(".reading")).to_contain_text("<script>window.ran = 1</script>")
    expect(page.locator(".sentence").last).to_have_text("Drivers MUST NOT park on the pavement.")

    sentence = page.locator(".sentence", has_text="𠮷田さん")
    sentence.locator(".mark", has_text="徐行").click()
    assert {"交差点", "徐行"} <= set(sentence.locator(".linked").all_inner_texts())
    expect(page.locator(".arrows")).to_contain_text("location")
    expect(page.locator(".card.selected")).to_contain_text("must 徐行")
    page.keyboard.press("k")
    expect(page.locator(".sentence.selected")).to_contain_text("トンネル")
    page.reload()
    expect(page.locator(".sentence.selected")).to_contain_text("トンネル")

    page.locator(".mark", has_text="トンネル").click()
    page.get_by_role("link", name="Explore “トンネル”").click()
    expect(page.locator("h1")).to_contain_text("トンネル")
    page.go_back()
    expect(page.locator(".sentence.selected")).to_contain_text("トンネル")


def test_search_tree_and_picture_lead_to_the_sentence(page, site):
    page.goto(site.url + "/explore")
    page.locator(".side summary", has_text="physical thing").locator("small").click()
    expect(page.locator(".side")).to_contain_text("moving thing")
    page.keyboard.press("/")
    page.keyboard.type("交差点")
    page.keyboard.press("Enter")
    expect(page.locator(".quote mark")).to_have_text("交差点")  # It follows 𠮷.
    page.locator(".cloud a").first.click()
    expect(page.locator("#evidence ~ .quote mark")).to_have_text("交差点")
    page.locator(".picture.wide .tie", has_text="must · place").click()
    expect(page.locator(".sentence.selected")).to_contain_text("𠮷田さんの車は")


def test_rules_are_filtered_with_what_they_inherit(page, site):
    page.goto(site.url + "/rules")
    page.get_by_label("Subject").fill("原付")
    page.get_by_label("Place").fill("トンネル")
    page.get_by_role("button", name="Filter").click()
    page.locator(".chip.prohibition").click()
    expect(page.locator(".card h4")).to_have_text(["must not 駐車"])
    page.goto(site.url + "/rules?modality=permission&place=トンネル")
    expect(page.locator(".empty")).to_be_visible()


def test_a_named_query_runs_and_downloads(page, site):
    page.goto(site.url + "/query")
    page.get_by_role("link", name="duties").click()
    page.get_by_label("Value").fill("自転車")
    page.keyboard.press("Control+Enter")
    expect(page.locator("tbody tr").first).to_contain_text("故障したとき")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text("utf-8").startswith("\ufeffsubject,stated_subject,")
    page.get_by_role("link", name="source").first.click()
    expect(page.locator(".sentence.selected")).to_contain_text("トンネル")

    page.goto(site.url + "/query")
    page.get_by_label("SPARQL").fill(
        "SELECT ?text { ?s a kg:Sentence ; kg:text ?text } # </textarea><script>window.ran = 1</script>"
    )
    page.get_by_label("Value").fill("")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("tbody")).to_contain_text("<img src=x")


def test_a_statement_is_answered_in_japanese(page, site):
    page.goto(site.url + "/ask")
    page.get_by_role("link", name="日本語").click()
    page.get_by_label("判定したい文").fill("原付は、トンネルで駐車してもよい。")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict h1")).to_have_text("誤り", timeout=300_000)
    expect(page.locator(".reason")).to_contain_text("規則はそれを禁止しています")
    page.locator(".quote a").first.click()
    expect(page.locator(".card.selected")).to_contain_text("禁止 駐車")


def test_every_screen_fits_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    read(page, site)
    for address in (
        page.url,
        "/",
        "/explore?q=車",
        "/term?id=:駐車",
        "/rules",
        "/ask",
        "/correct",
        "/correct/names",
        "/correct/history",
        "/query?query=DESCRIBE :車",
    ):
        page.goto(address if address.startswith("http") else site.url + address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_the_openapi_page_works_offline(page, site):
    page.goto(site.url + "/docs")
    page.get_by_text("/api/extract").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("prohibition")


def test_the_report_needs_no_server(page, site, tmp_path):
    site.graph.export(report := tmp_path / "report.html")
    assert str(site.source.parent) not in report.read_text("utf-8")
    page.goto(report.as_uri())
    expect(page.locator(".reading")).to_contain_text("<script>window.ran = 1</script>")
    page.locator(".mark", has_text="徐行").click()
    expect(page.locator(".arrows")).to_contain_text("場所")
    page.locator(".chip.permission").click()
    expect(page.locator(".card:visible h4")).to_have_text(["許可 渡る"])
    page.get_by_label("すべて").check()
    page.locator(".card a", has_text="トンネル").click()
    expect(page.locator(".pair:visible")).to_have_count(1)


def test_another_page_cannot_query_or_correct(page, site, tmp_path):
    (other := tmp_path / "other.html").write_text(
        f'<meta charset="utf-8"><a href="{site.url}/sparql?query=ASK%7B%7D">Query</a>'
        f'<form method="post" action="{site.url}/correct"><input name="name" value="車">'
        '<input name="other" value="駐車"><input type="submit" name="do" value="merge"></form>',
        "utf-8",
    )
    for control in ("a", "[type=submit]"):
        page.goto(other.as_uri())
        page.locator(control).click()
        expect(page.locator("body")).to_contain_text("may not use this server")
