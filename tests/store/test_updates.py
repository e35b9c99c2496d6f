"""An index that is changed step by step equals one that is made at once, whatever the steps."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from msgspec.structs import replace
from pyoxigraph import Store

from kgbuild import Graph, KgbuildError
from kgbuild.annotation import (
    Annotation,
    Facts,
    Name,
    Phrase,
    Quantity,
    Reference,
    Relation,
    Rule,
    Subclass,
    Tag,
    Term,
)
from kgbuild.graph.names import Merge, Names, NamesFile
from kgbuild.store import triples
from kgbuild.store.indexing import Update, index_in_memory
from kgbuild.store.ledger import Ledger, encode
from kgbuild.store.manifest import read_manifest, write_manifest
from kgbuild.store.writer import writing

# Few words, so that documents often disagree on spellings, heads, types and what is under what.
WORDS = "船舶 旅客船 大型旅客船 高速旅客船 旅客船等 汽船 岸壁 専用岸壁 港湾 追越し 追い越し 受付 受け付け 船員 外国船員 甲船"
PREFIXES = """
@prefix kg: <https://kgbuild.example/core#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix s: <urn:sea:> .
"""
ONTOLOGY = """
s:Ship a owl:Class ; rdfs:label "船舶"@ja ; rdfs:subClassOf kg:Mover .
s:Liner a owl:Class ; rdfs:label "汽船"@ja ; rdfs:subClassOf s:Ship .
s:Quay a owl:Class ; rdfs:label "岸壁"@ja ; rdfs:subClassOf kg:Place .
s:Crew a owl:Class ; rdfs:subClassOf kg:Agent .
"""
BACKBONE = """
s:Port a owl:Class ; rdfs:label "港湾"@ja ; owl:disjointWith s:Ferry .
s:Ferry a owl:Class ; rdfs:label "旅客船"@ja .
<https://kgbuild.example/term/船員> a owl:Class ; rdfs:label "船員"@ja .
"""
TYPES = ["urn:sea:Ship", "urn:sea:Quay", "urn:sea:Crew", "OWN", "Unlisted"]
WIDTH = 10


class Author(random.Random):
    """Makes up annotations that use every field."""

    def some(self, make, most=2):
        return tuple(make() for _ in range(self.randint(0, most)))

    def seldom(self, make):
        return (make(),) if self.random() < 0.25 else ()

    def word(self):
        return self.choice(WORDS.split())

    def facts(self, position, count):
        start = position * WIDTH

        def span():  # Now and then in another sentence, as a list's lead-in or a proviso is.
            at = (
                self.randrange(count) * WIDTH if self.random() < 0.05 else start
            ) + self.randrange(3)
            return at, at + self.choice([2, 2, 2, 2, 2, 12])

        def term():
            word = self.word()
            return Term(*span(), word, self.seldom(term), term() if self.random() < 0.1 else None)

        def quantity():
            return Quantity(*span(), self.choice([3, 0.5]), "m", "<", term())

        def rule():
            phrases = self.some(lambda: Phrase(*span(), self.word()), 1)
            subjects, objects = self.some(term, 1), self.seldom(term)
            return Rule(
                "prohibition",
                term(),
                subjects,
                objects,
                conditions=phrases,
                quantities=self.seldom(quantity),
            )

        def reference():
            return Reference(
                *span(), None, f"Rule {self.randrange(5)}", self.choice(["", "a", "b"])
            )

        return Facts(
            *(start, start + WIDTH, "ja"),
            lead_in=self.choice([None, 0]),
            tags=self.some(lambda: Tag(term(), self.choice(TYPES), self.choice([0.75, 1, 1]), False, self.randrange(3), self.random() < 0.1)),
            relations=self.seldom(lambda: Relation(self.choice(["act", "OWN", "他"]), *span(), self.some(term), action=term())),
            rules=self.seldom(rule),
            quantities=self.seldom(quantity),
            subclasses=self.seldom(lambda: Subclass(term(), term(), self.choice(["annotation", "definition", "example"]))),
            names=self.seldom(lambda: Name(Term(*span(), self.word()), self.randrange(50), self.choice([None, term()]))),
            provision=self.choice(["", f"Rule {self.randrange(5)}"]),
            references=self.some(reference, 1),
        )  # fmt: skip

    def annotation(self, old):
        if old and self.random() < 0.6:  # One sentence's facts or one character.
            sentences, text = list(old.sentences), list(old.text)
            if self.random() < 0.8:
                position = self.randrange(len(sentences))
                sentences[position] = self.facts(position, len(sentences))
            else:
                text[self.randrange(len(text))] = "替"
            return replace(old, text="".join(text), sentences=tuple(sentences))
        count = self.randint(1, 4)
        text = "".join(self.choices('あい"\\\n\f> ', k=count * WIDTH))
        return Annotation(text, "own", tuple(self.facts(n, count) for n in range(count)))

    def names(self):
        pairs = [json.dumps(self.some(lambda: self.sample(WORDS.split(), 2), 1)) for _ in "ab"]
        classes = self.seldom(lambda: f'"{self.word()}" = "{self.choice(TYPES[:3])}"')
        text = "same = {}\ndifferent = {}\n[classes]\n".format(*pairs) + "".join(classes)
        try:
            Names.parse("names", text)
        except KgbuildError:
            return ""
        return text

    def change(self, writer):
        name, manifest = self.choice(["a.md", "b.md", "c.md", "d/a.md"]), writer.manifest
        entry, chance = manifest.documents.get(name), self.random()
        if chance < 0.1:
            manifest.names, manifest.merges = writer.objects.keep(self.names(), ".toml"), ""
        elif chance < 0.2:
            verdict, names = (
                self.choice(["merge", "separate"]),
                tuple(self.sample(WORDS.split(), 2)),
            )
            merges = [
                *writer.objects.merges(manifest)[-1:],
                Merge(self.randrange(10**9), verdict, names),
            ]
            with suppress(ValueError):
                Names(NamesFile(), merges)
                manifest.names, manifest.merges = (
                    "",
                    writer.objects.keep(encode(merges).decode(), ".json"),
                )
        elif chance < 0.35 and entry:
            del manifest.documents[name]
        else:
            annotation = self.annotation(entry and writer.objects.annotation(name, entry))
            writer.put(name, Path(name), annotation, "")


def configure(writer, backbone):
    (file := writer.folder.with_name("backbone.ttl")).write_text(PREFIXES + BACKBONE, "utf-8")
    writer.configure([("sea.ttl", PREFIXES + ONTOLOGY)], [file] * backbone)


@pytest.mark.parametrize("seed", range(2))
def test_every_step_equals_a_fresh_index(seed, tmp_path):
    author, ledger, index = Author(seed), Ledger(), Store()
    with writing(tmp_path / "kg") as writer:
        configure(writer, backbone=seed % 2)
        for _ in range(60):
            for _ in range(author.choice([1, 1, 2])):
                author.change(writer)
            Update(writer.folder, writer.manifest, ledger).write(index)
            assert set(index) == set(index_in_memory(writer.folder, writer.manifest))


@pytest.fixture
def change(tmp_path):
    """Commits a new version of one document, and checks the index on disk."""
    author, store = Author(0), tmp_path / "kg"

    def change(name, annotation=None):
        with writing(store) as writer:
            configure(writer, backbone=False)
            writer.put(name, Path(name), annotation or author.annotation(None), "")
        assert set(Graph(store)._index) == set(index_in_memory(store, read_manifest(store)))

    return change


def test_a_change_reads_and_writes_only_what_it_touches(change, tmp_path, monkeypatch):
    def document(*labels):
        tags = [(Tag(Term(n, n + 1, label), "Unlisted"),) for n, label in enumerate(labels)]
        return Annotation(
            "あいう", "own", tuple(Facts(n, n + 1, "ja", tags=t) for n, t in enumerate(tags))
        )

    change("a.md", document("船舶", "岸壁"))
    change("b.md", document("船舶", "岸壁", "港湾"))
    read, written, scope, quads = [], [], Update.scope, triples.quads
    monkeypatch.setattr(Update, "scope", lambda self, name: read.append(name) or scope(self, name))
    monkeypatch.setattr(triples, "quads", lambda lines: written.append(lines) or quads(lines))
    with writing(tmp_path / "kg") as writer:
        writer.put("b.md", Path("b.md"), document("船舶", "岸壁", "受付"), "")
    assert set(read) == {"b.md"}
    assert len("".join(written).splitlines()) == 3  # The sentence, its mention and the new term.


def test_an_index_of_an_earlier_kind_is_made_again(change, tmp_path):
    change("a.md")
    manifest = read_manifest(store := tmp_path / "kg")
    Store(store / "index-0").flush()
    write_manifest(store, replace(manifest, index="index-0"))
    assert [row["documents"] for row in Graph(store).query("summary")] == [1]


@pytest.mark.parametrize("damaged", ["ledger.sqlite", "index-*/CURRENT", "index-*/*.sst"])
def test_what_is_derived_may_be_damaged(change, tmp_path, damaged):
    change("a.md")
    for path in (tmp_path / "kg").glob(damaged):
        path.write_text("damaged" * 1000)
    change("a.md")
    change("b.md")
