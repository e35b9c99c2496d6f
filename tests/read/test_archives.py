import gc
import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

import kgbuild
from kgbuild import KgbuildError
from kgbuild.read import archives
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
    monkeypatch.setattr(archives, "MAX_BYTES", 10)
    with pytest.raises(KgbuildError, match=r"acts\.tar\.gz: cannot be unpacked \(over"):
        find_sources([archive])
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(KgbuildError, match="cannot be unpacked"):
        find_sources([archive])


def test_a_tar_keeps_shift_jis_names_and_reports_its_links(caplog):
    with tarfile.open("a.tar", "w", format=tarfile.GNU_FORMAT, encoding="cp932") as tar:
        entry, link = tarfile.TarInfo("規則.md"), tarfile.TarInfo("copy.md")
        entry.size, link.type, link.linkname = len(PARK.encode()), tarfile.LNKTYPE, entry.name
        tar.addfile(entry, io.BytesIO(PARK.encode()))
        tar.addfile(link)
    [source], _ = find_sources([Path("a.tar")])
    assert source.path == Path("a.tar/規則.md")
    assert "skipped its links (1), such as 'copy.md'" in caplog.text


def test_headers_and_folders_count_against_the_limits(monkeypatch):
    with pytest.raises(KgbuildError, match="header is damaged or too long"):
        find_sources([pack({"a" * 200_000: PARK})])
    with pytest.raises(KgbuildError, match="100 folders deep"):
        find_sources([pack({"a/" * 101 + "a.md": PARK})])
    with tarfile.open("a.tar", "w") as tar:
        for name in "abc":
            tar.add(".", name, recursive=False)
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    with pytest.raises(KgbuildError, match="2 files"):
        find_sources([Path("a.tar")])


def test_a_zip_by_a_method_that_has_no_limit_is_refused():
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.md", PARK)
    with pytest.raises(KgbuildError, match="another method than Deflate"):
        find_sources([Path("a.zip")])


@pytest.mark.parametrize("kind", ["stored", "deflated", "gz", "xz"])
def test_no_damaged_byte_gives_a_traceback_or_a_wrong_text(kind):
    Path("a.md").write_bytes(PARK.encode())
    if kind in ("gz", "xz"):
        with tarfile.open(path := Path("a.tar"), f"w:{kind}") as tar:
            tar.add("a.md")
    else:
        method = getattr(zipfile, f"ZIP_{kind.upper()}")
        with zipfile.ZipFile(path := Path("a.zip"), "w", method) as archive:
            archive.write("a.md")
    whole = path.read_bytes()
    for place, byte in enumerate(whole):
        path.write_bytes(whole[:place] + bytes([byte ^ 0x41]) + whole[place + 1 :])
        try:
            assert [source.text() for source in find_sources([path])[0]] == [PARK]
        except KgbuildError as error:
            assert str(error).startswith(path.name)


def test_a_tar_is_not_read_just_up_to_its_damage():
    whole = gzip.decompress(pack({"a.md": PARK, "b.md": PARK}).read_bytes())
    for damaged in (whole.replace(b"b.md", b"c.md"), whole[: whole.index(b"b.md") + 9]):
        Path("a.tar").write_bytes(damaged)
        with pytest.raises(KgbuildError, match="cannot be unpacked"):
            find_sources([Path("a.tar")])
