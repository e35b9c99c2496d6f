"""Corrections outlast what happens to a store."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import kgbuild
from kgbuild import KgbuildError
from kgbuild.corpus import read_corpus
from kgbuild.extract.extractor import Extractor
from kgbuild.graph.names import Merge, Names
from kgbuild.review import Review
from kgbuild.store import writer


def correct(desk):
    desk.reject(desk.item("term", "夜間"))
    desk.retype(desk.item("term", "トンネル"), "Footbridge")
    desk.retype(desk.item("rule", "駐車", near="夜間"), "discouragement")
    desk.add_link(desk.item("term", "車", near="夜間"), desk.item("term", "トンネル"), "PART")


def assert_corrected(desk):
    assert {made.status for made in desk.corrections()} == {"applied"}
    assert not desk.rows("mentions", "term", term="夜間")
    assert desk.rows("mentions", "type", text="トンネル") == [("Footbridge",)]
    assert desk.rows("relations", "domain range", relation="part") == [("車", "トンネル")]
    assert desk.rows("rules", "modality", action="駐車") == [("discouragement",)]


def test_edits_removal_and_another_model(desk, build, monkeypatch, caplog):
    correct(desk)
    text, corrected = desk.text, desk.triples()
    desk.rewrite("𠮷田さんは歩く。\r\n\r\n" + text.replace("夜間、", "**夜間**、\n"))
    build("rules.md")
    assert_corrected(desk)

    desk.rewrite(text.replace("夜間", "昼間"))
    build("rules.md")
    assert {made.status for made in desk.corrections()} == {"orphan"}
    assert "4 of your corrections" in caplog.text and not desk.rows("corrections", "kind")
    kgbuild.remove("rules.md")
    desk.rewrite(text)
    build("rules.md")
    assert desk.triples() == corrected

    def other(self, sentences, report, markup=Extractor.markup):
        """Misses every 車, and stops short in longer words."""
        for found in markup(self, sentences, report):
            found = found.keeping([i for i, m in enumerate(found.mentions) if m.label != "Car"])
            short = (replace(m, end=max(m.start + 1, m.end - 1)) for m in found.mentions)
            yield replace(found, mentions=tuple(short))

    monkeypatch.setattr(Extractor, "markup", other)
    kgbuild.remove("rules.md")
    build(Path("rules.md").resolve())  # And under another name.
    assert_corrected(desk)


def test_corrections_follow_a_renamed_file_but_not_a_copy(desk, build):
    correct(desk)
    build(shutil.copy("rules.md", "copy.md"))
    assert desk.rows("mentions", "document", term="夜間") == [("copy.md",)]
    kgbuild.remove("copy.md")
    Path("rules.md").rename("renamed.md").write_text(desk.text + "\n歩く。\n", "utf-8")
    build("renamed.md")
    assert not desk.rows("mentions", "term", term="夜間")
    kgbuild.remove("rules.md")
    assert_corrected(desk)
    desk.undo(1)
    assert desk.rows("mentions", "document", term="夜間") == [("renamed.md",)]


def test_a_rule_in_a_list_belongs_to_its_lead_in(desk, build):
    desk.accept(desk.item("rule", "つける"))
    desk.rewrite(desk.text.replace("をしなければならない", "をしてはならない"))
    build("rules.md")
    assert desk.rows("rules", "modality", action="つける") == [("prohibition",)] * 2
    assert desk.corrections()[0].status == "orphan"


def test_merges_lie_over_the_names_file(desk, build):
    def terms(*texts):
        return [desk.rows("mentions", "term", text=text)[0][0] for text in texts]

    desk.merge("トンネル", "踏切")
    Path("names.toml").write_text(
        'same = [["車", "バス"]]\ndifferent = [["踏切", "トンネル"]]', "utf-8"
    )
    build((), names="names.toml")
    assert terms("踏切", "バス") == ["トンネル", "車"]
    desk.separate("車", "バス")
    desk.undo(1)
    assert terms("踏切", "バス") == ["踏切", "バス"]
    assert desk.rows("corrections", "verdict text target") == [("separate", "車", "バス")]


def test_two_spellings_part_and_join_again():
    def is_one(*verdicts):
        merges = [Merge(n, verdict, ("追越し", "追い越し")) for n, verdict in enumerate(verdicts)]
        names = Names.parse("", 'same = [["追越し", "追抜き"]]', merges)
        assert names.key("追越し") == names.key("追抜き")
        return names.key("追越し") == names.key("追い越し")

    assert is_one() and is_one("separate", "merge")
    assert not is_one("separate") and not is_one("separate", "merge", "separate")


def test_an_annotated_corpus_is_corrected_like_any_document(tmp_path):
    (tmp_path / "a.txt").write_text("車は駐車してはならない。", "utf-8")
    (tmp_path / "a.ann").write_text("T1\tThing 0 1\t車\nT2\tDeed 2 4\t駐車\n", "utf-8")
    kgbuild.convert(tmp_path / "a.ann", tmp_path / "a.jsonl")
    kgbuild.build(tmp_path / "a.jsonl", store := tmp_path / "kg")
    review = Review(store)
    review.retype(review.queue("term").items[0], "Deed")
    assert [row["type"] for row in kgbuild.Graph(store).query("mentions", term="車")] == ["Deed"]


def test_a_busy_or_failing_store_is_left_as_it_was(desk, monkeypatch):
    item, before = desk.item("term", "夜間"), desk.triples()
    with writer.writing(desk.store), pytest.raises(KgbuildError, match="another kgbuild"):
        desk.reject(item)

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer, "write_manifest", stop)  # The one step that makes anything show.
        patch.setattr(writer.Writer, "sweep", lambda self: None)
        desk.reject(item)
    assert desk.triples() == before and not desk.corrections()
    assert desk.reject(item).number == 1


def test_a_store_without_markup_asks_for_a_build(tmp_path):
    old = Path(__file__).parents[1] / "store/fixture/format-1"
    with pytest.raises(KgbuildError, match="Build it again"):
        Review(shutil.copytree(old, tmp_path / "kg")).queue()


def test_the_command_lists_undoes_and_exports(desk, command):
    correct(desk)
    desk.merge("車", "バス")
    assert kgbuild.Graph().check().ok
    listed = command("corrections", "--format", "csv").stdout.splitlines()
    assert len(listed) == 6 and listed[2].startswith(
        "2,applied,term,retype,トンネル,,Tunnel,Footbridge,rules.md"
    )
    assert "Wrote 1 sentence" in command("corrections", "--undo", 3, "-o", "out").stderr
    [markup] = read_corpus([Path("out")])
    words = [(markup.text[m.start : m.end], m.label) for m in markup.mentions]
    assert words == [
        ("車", "Car"),
        ("トンネル", "Footbridge"),
        ("で", "Location"),
        ("駐車", "Parking"),
    ]
    assert (0, 1, "PART") in [(link.source, link.target, link.label) for link in markup.links]
