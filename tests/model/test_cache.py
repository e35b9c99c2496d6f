import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kgbuild.model.cache import cached


@pytest.fixture
def get(tmp_path, monkeypatch):
    """Gives how many values had been made when this key's was."""
    monkeypatch.setenv("KGBUILD_CACHE", str(tmp_path / "cache"))
    made = []

    def make():
        made.append(1)
        time.sleep(0.05)
        return len(made)

    return lambda key: cached("test", key, make, int)


def test_a_value_is_made_once_for_each_key(get):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(get, "aaaa")) == [1] * 4
    assert (get("b"), get("a")) == (2, 1)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda d: d[:-1], lambda d: d[:-1] + b"\x07"])
def test_a_damaged_entry_is_made_again(get, tmp_path, damage):
    get("a")
    [entry] = tmp_path.glob("cache/*.prepared")
    entry.write_bytes(damage(entry.read_bytes()))
    assert (get("a"), get("a")) == (2, 2)


def test_a_cache_that_cannot_be_written_only_costs_time(get, tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert (get("a"), get("a")) == (1, 2)
    assert "KGBUILD_CACHE" in caplog.text


def test_entries_long_unused_are_deleted(get, tmp_path):
    get("a"), get("b")
    for entry in tmp_path.glob("cache/*"):
        os.utime(entry, (0, 0))
    assert [get(key) for key in "acab"] == [1, 3, 1, 4]


def test_a_failure_is_not_kept(get):
    results = iter([{}, {"stage": b"graph"}, {}])
    found = [cached("test", "a", lambda: next(results), dict[str, bytes]) for _ in range(3)]
    assert found == [{}, {"stage": b"graph"}, {"stage": b"graph"}]
