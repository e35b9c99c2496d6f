import re
from pathlib import Path

import pytest

import kgbuild
from kgbuild.query import named_queries

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["commands.md", "corrections.md"])
def test_the_python_example_runs(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)
    exec(example, {})
    assert len(kgbuild.Graph().query("rules")) == 1


def test_each_named_query_is_listed_with_its_columns(sample):
    page = (DOCS / "queries.md").read_text("utf-8")
    for name in named_queries():
        assert re.search(rf"\| `{name}` \|.*\| `{' '.join(sample.query(name).columns)}` \|", page)


def test_the_readme_shows_real_output(build, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    [(text, query, output)] = re.findall(
        r"echo '(.*?)'.*?\$ kgbuild (query .*?)\n(.*?)\$", readme, re.S
    )
    Path("rules.txt").write_text(text, "utf-8")
    build("rules.txt")
    assert command(*query.split()).stdout == output
    [(statement, reason)] = re.findall(r'\$ kgbuild ask "(.*?)"\nfalse.*\n(.*)', readme)
    answer = kgbuild.Graph().ask(statement)
    assert (answer.verdict, answer.reason) == ("false", reason)
