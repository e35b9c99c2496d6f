import gc
import json
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

import kgbuild
from kgbuild import Graph, KgbuildError
from kgbuild.resources import PIPELINES
from kgbuild.store import writer
from kgbuild.store.documents import stored_documents

PARK = "車は、トンネルで駐車してはならない。"
STOP = "バスは、踏切で停止しなければならない。"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(PARK, "utf-8")
    Path("b.txt").write_text(PARK + STOP, "utf-8")


def rules(graph):
    return [(row["document"], row["action"]) for row in graph.query("rules")]


def snapshot():
    return {path: path.read_bytes() for path in Path("kg").rglob("*") if path.is_file()}


def test_a_changed_document_replaces_its_old_version(build):
    build(["a.txt", "b.txt"])
    Path("a.txt").write_text(STOP, "utf-8")
    graph = build([Path("a.txt").resolve(), "./b.txt"])
    assert (graph.read, graph.unchanged) == (["a.txt"], ["b.txt"])
    assert rules(graph) == [("a.txt", "停止"), ("b.txt", "駐車"), ("b.txt", "停止")]


def test_a_namesake_from_another_folder_replaces_nothing(build, tmp_path, monkeypatch):
    build("a.txt")
    Path("other").mkdir()
    monkeypatch.chdir("other")
    Path("a.txt").write_text(STOP, "utf-8")
    assert {action for _, action in rules(build("a.txt", tmp_path / "kg"))} == {"駐車", "停止"}
    assert rules(kgbuild.remove("a.txt", tmp_path / "kg")) == [("a.txt", "駐車")]


def test_a_folder_is_removed_whole_and_a_vanished_file_is_named(build, caplog):
    build(".")
    Path("a.txt").unlink()
    assert len(rules(build("."))) == 3
    assert "a.txt is gone" in caplog.text
    assert rules(kgbuild.remove(".")) == []


def test_a_store_without_its_manifest_is_left_alone(build):
    build("a.txt")
    Path("kg/store.json").unlink()
    before = snapshot()
    with pytest.raises(KgbuildError, match="not a kgbuild store"):
        build("b.txt")
    assert snapshot() == before


def test_the_order_of_documents_does_not_show(build):
    build(["a.txt", "b.txt"], "one").export("one.ttl")
    build("b.txt", "two")
    build("a.txt", "two").export("two.ttl")
    assert Path("one.ttl").read_bytes() == Path("two.ttl").read_bytes()


def test_a_fact_goes_with_its_last_document(build):
    build(["a.txt", "b.txt"])
    assert ("b.txt", "駐車") in rules(kgbuild.remove("a.txt"))
    assert not kgbuild.remove("b.txt").query("ASK { :駐車 ?p ?o }")
    with pytest.raises(KgbuildError, match="not in the store"):
        kgbuild.remove("b.txt")


def test_a_reader_keeps_its_graph_and_a_second_writer_is_told(build):
    reader = build("a.txt")
    with writer.writing(Path("kg")), pytest.raises(KgbuildError, match="another kgbuild"):
        build("b.txt")
    build("b.txt")
    assert rules(reader) == [("a.txt", "駐車")]
    assert len(rules(Graph())) == 3
    # A large index opens its files only as needed, so they stay until the reader has gone.
    assert len(list(Path("kg").glob("index-*"))) == 2
    del reader
    gc.collect()
    build("b.txt")
    assert len(list(Path("kg").glob("index-*"))) == 1


def test_documents_are_read_without_the_lock(build):
    build(["b.txt", "a.txt"])
    with writer.writing(Path("kg")):
        a, b = stored_documents(Path("kg"))
    assert (a.name, a.annotation.text, len(b.annotation.sentences)) == ("a.txt", PARK, 2)
    Path("a.txt").write_text(STOP, "utf-8")
    build("a.txt")
    changed, same = stored_documents(Path("kg"))
    assert changed.key != a.key and same == b


def test_two_pipelines_keep_their_own_ontologies(build):
    for name in "ab":
        Path(name).mkdir()
        Path(name, "own.ttl").write_text(f"<urn:{name}> a <http://www.w3.org/2002/07/owl#Class> .")
        Path(name, "pipeline.toml").write_text('base = "traffic"\nontology = "own.ttl"')
        build(f"{name}.txt", pipeline=f"{name}/pipeline.toml", model=PIPELINES / "traffic/model")
    assert Graph().query("ASK { <urn:a> a owl:Class . <urn:b> a owl:Class }")
    assert not kgbuild.remove("a.txt").query("ASK { <urn:a> a owl:Class }")


def test_readers_see_the_last_finished_build_while_one_runs(build, command):
    build("a.txt")
    seen = []

    def read(task, share):
        seen.append(rules(Graph()))
        if task == "Indexing":
            assert command("query", "documents", "--format", "csv").stdout.count(".txt") == 1

    assert len(rules(build("b.txt", progress=read))) == 3
    assert seen[-1] == [("a.txt", "駐車")] and all(rows == seen[-1] for rows in seen)


def test_readers_work_while_indexes_come_and_go(build):
    build("a.txt")

    def change():
        for _ in range(3):
            build("b.txt")
            kgbuild.remove("b.txt")

    counts = set()
    with ThreadPoolExecutor() as pool:
        changing = pool.submit(change)
        while not wait([changing], timeout=0.02).done:
            counts.add(len(rules(Graph())))
        changing.result()
    assert counts == {1, 3}


def test_a_failed_build_leaves_the_store_as_it_was(build, monkeypatch):
    build("a.txt")
    before = snapshot()

    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writer, "write_manifest", fail)
    with pytest.raises(KgbuildError, match="No space"):
        build("b.txt")
    with pytest.raises(KgbuildError, match=r"missing\.txt"):
        build(["b.txt", "missing.txt"])
    assert snapshot().items() >= before.items()
    assert rules(Graph()) == [("a.txt", "駐車")]


def test_an_interrupted_first_build_is_resumed(build):
    def interrupt(task, share):
        if task == "b.txt":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(".", progress=interrupt)
    graph = build(".")
    assert (graph.read, graph.unchanged) == (["b.txt"], ["a.txt"])
    assert not Path("kg/unfinished").exists()


def test_the_index_is_rebuilt_without_the_sources(build):
    build(["a.txt", "b.txt"])
    shutil.rmtree(next(Path("kg").glob("index-*")))
    Path("b.txt").unlink()
    with writer.writing(Path("kg")):  # Even while a build has the lock.
        assert len(rules(Graph())) == 3
    next(Path("kg").glob("index-*/CURRENT")).write_text("damaged")
    assert len(rules(Graph())) == 3
    assert next(Path("kg").glob("index-*/CURRENT")).read_text().startswith("MANIFEST")


def test_a_newer_format_is_refused_and_left_alone(build):
    build("a.txt")
    manifest = Path("kg/store.json")
    assert json.loads(manifest.read_bytes())["format"] == 1
    manifest.write_text('{"format": 2}')
    before = snapshot()
    for attempt in (Graph, lambda: build("b.txt")):
        with pytest.raises(KgbuildError, match="format 2"):
            attempt()
    assert snapshot() == before


def test_a_folder_that_is_no_store_is_left_alone(build):
    Path("kg/objects").mkdir(parents=True)
    Path("kg/objects/mine.txt").write_text("mine")
    with pytest.raises(KgbuildError, match="not a kgbuild store"):
        build("a.txt")
    assert snapshot() == {Path("kg/objects/mine.txt"): b"mine"}


def test_a_bad_file_in_a_folder_is_reported_and_the_rest_built(build):
    Path("empty.md").touch()
    graph = build(".")
    assert graph.read == ["a.txt", "b.txt"]
    assert graph.failed == ["empty.md: the file is empty. Give a file with text in it."]
