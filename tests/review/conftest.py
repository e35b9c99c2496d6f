import shutil
from pathlib import Path

import pytest

import kgbuild
from kgbuild.review import Review

TEXT = """# 駐車

車は、夜間、トンネルで駐車してはならない。バスの運転者は、踏切で警音器を鳴らす。ただし、工事中は、この限りでない。

# 灯火

運転者は、次のことをしなければならない。

- 前照灯をつけること。

# 禁止

歩行者は、次のことをしてはならない。

- 前照灯をつけること。

# English

Drivers must not park large vehicles on the pavement.
"""


class Desk(Review):
    """A review of `rules.md`, whose items are named by their words."""

    def rewrite(self, text):
        Path("rules.md").write_bytes(text.encode())
        self.text = text

    def sheet(self, words):
        return self.sentence("rules.md", self.text.index(words))

    def span(self, words):
        return self.sheet(words).sentence, (start := self.text.index(words)), start + len(words)

    def item(self, kind, words, target=None, near=None):
        items = self.sheet(near or target or words).items
        wanted = (kind, words, target)
        return next(i for i in items if (i.kind, i.span.text, i.target and i.target.text) == wanted)

    def rows(self, query, columns, **bindings):
        table = kgbuild.Graph(self.store).query(query, **bindings)
        return [tuple(row[column] for column in columns.split()) for row in table]

    def triples(self):
        return set(self.rows("SELECT * { ?s ?p ?o }", "s p o"))


@pytest.fixture(scope="session")
def built(build, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("review"))
        Path("rules.md").write_bytes(TEXT.encode())
        build("rules.md")
    return folder


@pytest.fixture
def desk(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path, dirs_exist_ok=True))
    desk = Desk()
    desk.text = TEXT
    return desk
