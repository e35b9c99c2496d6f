import pytest

from kgbuild import KgbuildError, files

RULE = "①髙速道路では、～30㎞で走行してはならない。\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text", [RULE, RULE * 500, "徐行", "1,○\n2,×\n" * 5, "車は止まる。", "Stop.\n"]
)
def test_encodings(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    "text", ["Don’t park here.", "Pay £50.", "The café’s ‘exit’ – £5 – is shut."]
)
def test_english_from_windows_is_not_taken_for_japanese(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert files.read_text(tmp_path / "a.txt") == text


def test_valid_utf_8_is_never_taken_for_something_else(tmp_path):
    (tmp_path / "a.txt").write_bytes("可否: ○×△".encode())
    assert files.read_text(tmp_path / "a.txt") == "可否: ○×△"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (b"\0" * 100, "not text"),
        (RULE.encode("euc_jp", "ignore") * 20, "not text"),
        (RULE.encode() * 20 + b"\xe3", "not text"),
        (b"a" * (files.MAX_BYTES + 1), "over the limit"),
    ],
    ids=["empty", "blank", "picture", "zeros", "euc-jp", "cut", "large"],
)
def test_refusals(tmp_path, content, cause):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(KgbuildError, match=f"a.txt: .*{cause}"):
        files.read_text(tmp_path / "a.txt")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KgbuildError, match="No space"), files.replacing(tmp_path / "a") as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    with files.replacing(tmp_path / "a") as slow:
        with files.replacing(tmp_path / "a") as quick:
            quick.write(b"the quick one")
        slow.write(b"slow")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"slow"]
