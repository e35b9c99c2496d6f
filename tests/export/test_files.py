import os
import subprocess
import sys

import pytest

from kgbuild import KgbuildError
from kgbuild.export import SUFFIXES

TEXT = "バスとタクシーは、夜間、トンネルで駐車してはならない。"
EXPORT = """
import sys, kgbuild
for name in sys.argv[2:]:
    kgbuild.Graph("kg").export(f"{sys.argv[1]}/{name}", light=name.startswith("light"))
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_same_store_gives_the_same_bytes(graph_of, tmp_path):
    graph_of(TEXT)
    names = ["light.ttl", *(f"full{suffix}" for suffix in SUFFIXES)]
    for seed in "12":
        line = [sys.executable, "-c", EXPORT, seed, *names]
        subprocess.run(line, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert b"lastmodifieddate" not in contents(tmp_path / "1")["full.gexf"]


def test_a_full_disk_leaves_the_old_files(graph_of, tmp_path):
    resource = pytest.importorskip("resource")
    graph, folder = graph_of(TEXT), tmp_path / "out"
    graph.export(folder / "old.csv")
    for suffix in SUFFIXES:
        (folder / f"old{suffix}").write_text("old")
    before, limits = contents(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    for suffix in SUFFIXES:
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
        try:
            with pytest.raises(KgbuildError, match="cannot be written"):
                graph.export(folder / f"old{suffix}")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == before
