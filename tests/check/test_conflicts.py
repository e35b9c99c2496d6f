import csv
import io

import pytest

from kgbuild.check.conflicts import conflicts

BAN = "車は、トンネルで駐車してはならない。"
DUTY = "車は、トンネルで駐車しなければならない。"


@pytest.mark.parametrize(
    ("one", "other", "severity"),
    [
        (DUTY, BAN, "error"),
        ("車は、トンネルで駐車することができる。", BAN, "error"),
        (DUTY, "車は、トンネルで駐車しなくてもよい。", "error"),
        ("Drivers must stop in a tunnel.", "Drivers must not stop in a tunnel.", "error"),
        ("自動車は、トンネルで駐車しなければならない。", BAN, "warning"),
        ("車は、故障したときは、トンネルで駐車しなければならない。", BAN, "warning"),
        ("車は、トンネルで駐車しましょう。", BAN, "warning"),
        ("車は、駐車場で駐車しなければならない。", BAN, None),
        ("歩行者は、トンネルで駐車しなければならない。", BAN, None),
        ("車は、故障したときは、トンネルで駐車することができる。", BAN, None),
        ("バスは、停車しなければならない。", "車（バスを除く。）は、停車してはならない。", None),
        ("車は、ブレーキをかけなければならない。", "車は、急ブレーキをかけてはならない。", None),
    ],
)
def test_pairs_of_rules(graph_of, one, other, severity):
    graph = graph_of(f"{one}\n\n{other}")
    assert len(graph.query("rules")) == 2
    found = [(f.severity, [s.text for s in f.sentences]) for f in conflicts(graph.view())]
    assert found == ([(severity, [one, other])] if severity else [])


def test_a_contradiction_fails_the_command_even_without_java(build, command, tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text(BAN, "utf-8")
    (tmp_path / "b.md").write_text(f"# 駐車\n\n{DUTY}", "utf-8")
    monkeypatch.chdir(tmp_path)
    build(["a.md", "b.md"])
    monkeypatch.setenv("PATH", str(tmp_path))
    result = command("check")
    assert result.returncode == 1
    assert "駐車 is both required and forbidden" in result.stdout
    assert f"{DUTY}  [b.md, 駐車, at 6]" in result.stdout
    assert "needs Java" in result.stderr
    rows = csv.DictReader(io.StringIO(command("check", "--format", "csv").stdout))
    assert [(row["document"], row["sentence"]) for row in rows] == [("b.md", DUTY), ("a.md", BAN)]
