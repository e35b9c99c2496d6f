"""Reviews and corrects a store, without the model."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec.structs import replace

from kgbuild.annotation import Subclass
from kgbuild.errors import KgbuildError
from kgbuild.graph.names import Merge
from kgbuild.knowledge import Graph
from kgbuild.language.script import plain
from kgbuild.review.applying import apply
from kgbuild.review.effects import check_effect
from kgbuild.review.judging import Judge, Verdict, now
from kgbuild.review.reading import Reader
from kgbuild.review.shelf import entry_of, made
from kgbuild.review.values import Choices, Item, Kind, Made, Page, Quote, Sheet, Span, StaleError
from kgbuild.store.corrections import Record, read_log, write_log
from kgbuild.store.manifest import read_manifest
from kgbuild.store.writer import Writer, writing

__all__ = [
    "Choices",
    "Item",
    "Kind",
    "Made",
    "Page",
    "Quote",
    "Review",
    "Sheet",
    "Span",
    "StaleError",
]

_TURN = threading.Lock()
"""A server's requests wait for each other, where a second process is refused."""
_IS_TERM = "ASK { ?term rdfs:label|skos:altLabel ?name ; a owl:Class }"
_IS_UNDER = """ASK {
    ?term rdfs:label ?sub .
    LATERAL { ?term (rdfs:subClassOf|^owl:equivalentClass)+ ?above }
    ?above rdfs:label ?super
}"""


class Review(Reader):
    """A correction is one commit: when its call returns, a newly opened `Graph` shows it."""

    def accept(self, item: Item) -> Made:
        return self._correct("accept", item.sentence, lambda j: j.current(item), item.label)

    def reject(self, item: Item) -> Made:
        return self._correct("reject", item.sentence, lambda j: j.current(item), "")

    def retype(self, item: Item, label: str) -> Made:
        """Gives a term another type, a link another label, or a rule another modality."""
        return self._correct("retype", item.sentence, lambda j: j.current(item), label)

    def add_term(self, sentence: Quote, start: int, end: int, label: str) -> Made:
        """Marks a term or a relation word, in place of the model's that it overlaps."""
        return self._correct(
            "add", sentence, lambda j: Item("term", sentence, j.span(start, end), ""), label
        )

    def add_link(self, source: Item, target: Item, label: str) -> Made:
        """Links two terms of one sentence, in place of any link from the one to the other."""
        if source.sentence != target.sentence or "link" in (source.kind, target.kind):
            raise KgbuildError("A link joins two terms of one sentence. Choose another target.")

        def link(judge: Judge) -> Item:
            ends = judge.current(source).span, judge.current(target).span
            return Item("link", source.sentence, ends[0], "", target=ends[1])

        return self._correct("add", source.sentence, link, label)

    def add_rule(self, sentence: Quote, start: int, end: int, modality: str) -> Made:
        """Makes a rule whose action is at `start:end`."""
        return self._correct(
            "add", sentence, lambda j: Item("rule", sentence, j.span(start, end), ""), modality
        )

    def merge(self, name: str, other: str) -> Made:
        """Makes two terms one, in every document, with the label of the first."""
        return self._merge("merge", name, other)

    def separate(self, name: str, other: str) -> Made:
        """Keeps two names from being one term, and from being kinds of each other."""
        return self._merge("separate", name, other)

    def undo(self, number: int | None = None) -> Made:
        """Takes back a correction, by default the last that stands."""
        with self._editing() as (writer, records):
            standing = [record.change.number for record in records if not record.is_undone]
            number = max(standing, default=0) if number is None else number
            if number not in standing:
                raise StaleError(
                    f"There is no correction{f' {number}' * bool(number)} to undo. "
                    "`kgbuild corrections` lists them."
                )
            record = records[number - 1] = replace(records[number - 1], is_undone=True)
            self._apply(writer, records, record)
        return made(record, None)

    @contextmanager
    def _editing(self) -> Iterator[tuple[Writer, list[Record]]]:
        """The log and all that follows from it change together, or not at all."""
        read_manifest(self.store)
        with _TURN, writing(self.store) as writer:
            records = read_log(writer.objects, writer.manifest)
            yield writer, records
            write_log(writer.objects, writer.manifest, records)

    def _apply(self, writer: Writer, records: list[Record], record: Record) -> None:
        for name, entry in list(writer.manifest.documents.items()):
            if record.is_about(name, entry):
                new = apply(writer, name, self._shelf.annotation(writer.manifest, name), records)
                self._shelf.remember(writer.manifest.documents[name], new)

    def _correct(
        self, verdict: Verdict, quote: Quote, find: Callable[[Judge], Item], label: str
    ) -> Made:
        subclass = None
        with self._editing() as (writer, records):
            item = find(judge := Judge(quote, *self._labelled(writer.manifest, quote.document)))
            if item.correction and verdict == "accept":  # It is the user's already.
                record = records[item.correction - 1]
            else:
                location = entry_of(writer.manifest, quote.document).location
                records.append(
                    record := judge.record(len(records) + 1, verdict, item, label, location)
                )
                self._apply(writer, records, record)
                after = self._shelf.annotation(writer.manifest, quote.document)
                if verdict in ("add", "retype"):
                    subclass = check_effect(judge, after, len(records), item, label)
        if subclass:
            self._check_taxonomy(subclass, record)
        return made(record, (quote.document, quote.start))

    def _check_taxonomy(self, link: Subclass, record: Record) -> None:
        """Only the commit shows whether a link stands, since all documents have a say."""
        sub, parent = link.sub.label, link.super.label
        if not Graph(self.store).query(_IS_UNDER, sub=sub, super=parent):
            self.undo(record.change.number)
            raise KgbuildError(
                f"{sub} cannot be a kind of {parent}: the ontology or another correction says "
                "otherwise, so this one is undone. Retype one of the terms first."
            )

    def _merge(self, verdict: Literal["merge", "separate"], name: str, other: str) -> Made:
        names, graph = (plain(name).strip(), plain(other).strip()), Graph(self.store)
        if not all(names) or names[0].lower() == names[1].lower():
            raise KgbuildError("A name is empty or given twice. Give two different names.")
        for unknown in (one for one in names if not graph.query(_IS_TERM, name=one)):
            raise KgbuildError(
                f"{unknown[:80]}: no term has this name. Write it as `kgbuild query mentions` does."
            )
        del graph  # Its index may go with this commit.
        with self._editing() as (_, records):
            records.append(record := Record(Merge(len(records) + 1, verdict, names), now()))
        return made(record, None)
