import gc
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

import kgbuild
from kgbuild import KgbuildError
from kgbuild.read import scratch
from kgbuild.read.sources import find_sources

PARK = "車は、トンネルで駐車してはならない。"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pack(files):
    with tarfile.open("acts.tar.gz", "w:gz") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            tar.addfile(entry, io.BytesIO(text.encode()))
    return Path("acts.tar.gz")


def test_an_archive_is_a_folder(build, caplog):
    files = {
        "./jp/a.md": PARK,
        "jp/b.html": f"<p>{PARK}</p>",
        "jp/c.md": PARK,
        "empty.md": "",
        "x.png": "?",
    }
    graph = build(pack(files))
    assert graph.read == [f"acts.tar.gz/jp/{name}" for name in ("a.md", "b.html", "c.md")]
    assert graph.failed == ["acts.tar.gz/empty.md: the file is empty. Give a file with text in it."]
    assert "acts.tar.gz/x.png" in caplog.text and "is gone" not in caplog.text
    graph = build(pack({"jp/a.md": PARK, "jp/b.html": f"<p>{PARK * 2}</p>"}))
    assert (graph.read, graph.unchanged) == (["acts.tar.gz/jp/b.html"], ["acts.tar.gz/jp/a.md"])
    assert "acts.tar.gz/jp/c.md is gone" in caplog.text
    assert len(kgbuild.remove("acts.tar.gz/jp/c.md").query("documents")) == 2
    assert not kgbuild.remove("acts.tar.gz").query("documents")


def test_an_interrupted_build_of_an_archive_is_resumed(build):
    def interrupt(task, share):
        if task == "Indexing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(pack({"a.md": PARK}), progress=interrupt)
    assert build("acts.tar.gz").unchanged == ["acts.tar.gz/a.md"]


def test_a_zip_from_japanese_windows_keeps_its_names_and_leaves_nothing():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("XXXX.md", PARK)
    Path("a.ZIP").write_bytes(data.getvalue().replace(b"XXXX", "規則".encode("cp932")))
    [source], _ = find_sources([Path("a.ZIP")])
    assert (source.path, source.text()) == (Path("a.ZIP/規則.md"), PARK)
    file = source.file
    del source
    gc.collect()
    assert not file.exists()


def test_a_bad_archive_is_refused(monkeypatch):
    with pytest.raises(KgbuildError, match="lies outside it"):
        find_sources([pack({"../a.md": PARK})])
    archive = pack({"a.md": PARK})
    monkeypatch.setattr(scratch, "MAX_BYTES", 10)
    with pytest.raises(KgbuildError, match=r"acts\.tar\.gz: cannot be unpacked \(over"):
        find_sources([archive])
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(KgbuildError, match="cannot be unpacked"):
        find_sources([archive])
