import csv
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from kgbuild.resources import PACKAGE

RULE = "車は、トンネルで駐車してはならない。"


@pytest.fixture(autouse=True)
def rule(tmp_path):
    (tmp_path / "a.txt").write_text(RULE, "utf-8")


def test_the_main_job_from_a_wheel(command, tmp_path):
    wheel = [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, Path(__file__).parents[1]]
    subprocess.run(wheel, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        archive.extractall(tmp_path)  # `python -m` finds this copy first.
    for file in (PACKAGE / "pages").rglob("*.*"):
        assert file.suffix == ".pyc" or (tmp_path / file.relative_to(PACKAGE.parent)).is_file()
    assert str(tmp_path) in subprocess.check_output(
        [sys.executable, "-c", "from kgbuild.resources import *; print(QUERIES)"],
        cwd=tmp_path,
        text=True,
    )
    built = command("build", "a.txt")
    assert (built.returncode, built.stdout) == (0, "")
    assert "1 rule," in built.stderr
    assert "kgbuild query forbidden --bind 'place=トンネル'" in built.stderr
    [row] = csv.DictReader(command("query", "rules", "--format", "csv").stdout.splitlines())
    assert (row["modality"], row["action"], row["sentence"]) == ("prohibition", "駐車", RULE)
    assert command("export", "-o", "out.ttl").returncode == 0
    assert '"prohibition"' in (tmp_path / "out.ttl").read_text("utf-8")


def test_extract_then_evaluate(command, tmp_path):
    assert command("extract", "a.txt", "-o", "one").returncode == 0
    assert (tmp_path / "one/a.txt").read_text("utf-8") == RULE
    assert "\tParking 8 10\t駐車\n" in (tmp_path / "one/a.ann").read_text("utf-8")
    scores = command("evaluate", "--corpus", "one", "one/a.ann", "--format", "csv").stdout
    assert [row["f1"] for row in csv.DictReader(scores.splitlines())] == ["1"] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("build missing.md", "missing.md: cannot be read"),
        ("build a.txt --store .", "not a kgbuild store"),
        ("build a.txt --pipeline ships", "no such pipeline"),
        ("build a.txt --model .", "no model here"),
        ("query rules", "kg: this folder does not exist"),
        ("query rules --store .", "not a kgbuild store"),
        ("query rules --bind place", "as in place="),
        ("train --corpus a.txt -o out", "a.ann: cannot be read"),
        ("train --corpus a.txt -o out --epochs 0", "Bad training setting"),
    ],
)
def test_bad_input(command, tmp_path, line, message):
    result = command(*line.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_an_encoder_that_cannot_be_downloaded(command, tmp_path):
    offline = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    result = command("build", "a.txt", env=os.environ | offline)
    assert result.returncode == 1
    assert "Error: Cannot load the encoder" in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "kg").exists()


def test_a_query_loads_no_model(command, sample):
    result = command(
        "query", "rules", "--store", sample.store, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "prohibition" in result.stdout
    assert not any(name in result.stderr for name in ("torch", "sudachipy", "networkx"))
