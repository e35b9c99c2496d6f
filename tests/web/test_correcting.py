"""The Correct screen, in headless Chromium."""

from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

TEXT = "車は、トンネルで駐車してはならない。\n\n𠮷田さんは、<script>window.ran = 1</script>ほろを使い、ほろで荷物を包む。\n"
MODALITY = "SELECT ?x { ?rule kg:action :駐車 ; kg:modality ?x }"


@pytest.fixture
def desk(build, serving, tmp_path):
    (source := tmp_path / "rules.txt").write_text(TEXT, "utf-8")

    def rebuild(text):
        source.write_text(text, "utf-8")
        build(source, tmp_path / "kg")

    def select(query):
        found = client.post("/sparql", data={"query": query}).json()["results"]["bindings"]
        return [row["x"]["value"] for row in found]

    rebuild(TEXT)
    with serving(tmp_path / "kg") as client:
        yield SimpleNamespace(
            url=str(client.base_url).rstrip("/"), client=client, rebuild=rebuild, select=select
        )


def open_sentence(page, desk, words):
    page.goto(desk.url)
    page.get_by_role("link", name="rules.txt").click()
    page.locator(".sentence", has_text=words).press("Enter")
    page.get_by_role("link", name="Correct this sentence").click()


def test_a_correction_changes_a_query_and_outlives_a_rebuild(page, desk):
    assert desk.select(MODALITY) == ["prohibition"]
    open_sentence(page, desk, "トンネル")
    page.locator(".items .chip", has_text="must not").click()
    page.get_by_label("Change to").select_option("discouragement")
    page.get_by_role("button", name="Change").click()
    expect(page.get_by_role("status")).to_contain_text("Changed · Rule · 駐車")
    assert desk.select(MODALITY) == ["discouragement"]

    desk.rebuild("歩行者は、歩道を通行しなければならない。\n\n" + TEXT)
    assert desk.select(MODALITY) == ["discouragement"]
    page.goto(desk.url + "/rules")
    expect(page.locator(".card h4")).to_have_text(["must 通行", "should not 駐車 yours"])

    desk.rebuild("歩行者は、歩道を通行しなければならない。")
    page.goto(desk.url + "/correct/history?status=orphan")
    expect(page.locator(".entry")).to_contain_text("車は、トンネルで駐車してはならない。")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Undone")
    desk.rebuild(TEXT)
    assert desk.select(MODALITY) == ["prohibition"]


def test_the_queue_is_worked_by_keys_and_things_are_added(page, desk):
    page.goto(desk.url + "/correct?kind=term")
    figures = [int(text[:-1]) for text in page.locator(".figure").all_inner_texts()]
    assert figures == sorted(figures) != []
    for key, notice in {"a": "Accepted", "r": "Rejected", "u": "Undone"}.items():
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(notice)
        page.wait_for_load_state()

    open_sentence(page, desk, "𠮷田")
    page.wait_for_load_state()
    page.evaluate("""() => {
        const text = document.querySelector(".sheet").firstChild, at = text.data.lastIndexOf("ほろ");
        getSelection().setBaseAndExtent(text, at, text, at + 2);
    }""")
    expect(page.get_by_label("Words", exact=True)).to_have_value("ほろ")
    page.get_by_label("Type").fill("Car")
    page.get_by_role("button", name="Add term").click()
    expect(page.get_by_role("status")).to_contain_text("ほろ")
    assert str(TEXT.rindex("ほろ")) in desk.select(
        'SELECT ?x { ?m a kg:Mention ; kg:method "user" ; kg:start ?x }'
    )

    page.get_by_label("action's words").fill("包む")
    page.get_by_label("Modality").select_option("obligation")
    page.get_by_role("button", name="Add rule").click()
    expect(page.get_by_role("status")).to_contain_text("Rule · 包む")
    for name, words in {"item": "包む", "target": "𠮷田"}.items():
        ends = page.locator(f"select[name={name}]")
        ends.select_option(ends.locator("option", has_text=words).first.get_attribute("value"))
    page.get_by_label("Label").select_option("domain")
    page.get_by_role("button", name="Add link").click()
    expect(page.get_by_role("status")).to_contain_text("Link · 包む → 𠮷田")
    assert "𠮷田" in "".join(
        desk.select("SELECT ?x { ?rule kg:action :包む ; kg:subject/rdfs:label ?x }")
    )

    page.goto(desk.url + "/term?id=:トンネル")
    page.get_by_role("link", name="Merge or separate").click()
    page.get_by_label("Other term").fill("荷物")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("status")).to_contain_text("Merged")
    assert "荷物" in desk.select("SELECT ?x { :トンネル skos:altLabel ?x }")

    page.get_by_role("link", name="History").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="brat").click()
    assert "\tほろ" in ZipFile(download.value.path()).read("corrections.ann").decode()


def test_a_stale_damaged_or_foreign_form_changes_nothing(page, desk):
    page.goto(desk.url + "/correct?kind=rule")
    desk.rebuild(TEXT.replace("トンネル", "踏切の中"))
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("alert")).to_contain_text("have changed")
    for form in ({"do": "accept", "item": "[", "sentence": "{}"}, {"do": "x"}, {"do": "add_term"}):
        assert desk.client.post("/correct", data=form).status_code == 400
    merge = {"do": "merge", "name": "車", "other": "駐車"}
    assert (
        desk.client.post(
            "/correct", data=merge, headers={"Origin": "https://other.example"}
        ).status_code
        == 403
    )
    assert desk.select("SELECT ?x { ?x a kg:Correction }") == []
