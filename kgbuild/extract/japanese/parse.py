"""A parsed stretch of text, and the terms and phrases that its chunks stand for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from kgbuild.annotation import Phrase, Term
from kgbuild.extract.asides import take_asides
from kgbuild.extract.draft import KindOf
from kgbuild.extract.japanese.chunker import split_chunks
from kgbuild.extract.japanese.chunks import CONDITION_NOUNS, Chunk
from kgbuild.extract.japanese.tree import attach, conjuncts, is_condition, opens_list
from kgbuild.extract.japanese.words import REFERENCE, grammar_words
from kgbuild.language import ja
from kgbuild.language.compounds import is_noun
from kgbuild.language.words import Word
from kgbuild.text import Text

RELATIVE_PLACES = ja.words("relative_places")
FORMAL_NOUNS = ja.words("formal_nouns")
POINTERS = ja.words("pointers")
_INSIDE = ja.words("inside")
_PERSONS = ja.words("persons")
_NO_OWNERS = (*CONDITION_NOUNS, *ja.words("purpose_nouns"), "よう")
_KINDS = ja.table("kinds")
_BESIDES = "のほか、"
"""It ends a phrase on the whole sentence, wherever the parse has put it."""
_LONGEST_LABEL = 40
_DEEPEST = 4


def _is_name(words: list[Word], number: int) -> bool:
    """Whether a number is part of a name (第一種免許, 国道1号), and no quantity."""
    return words[number + 1].text in "輪種次級類番号"


@dataclass
class Parse:
    text: Text
    """Without its asides."""
    chunks: list[Chunk]
    asides: list[tuple[int, Parse]]
    kind_of: KindOf

    @classmethod
    def of(cls, text: Text, kind_of: KindOf, depth: int = 0) -> Parse:
        main, asides = take_asides(text) if depth < _DEEPEST else (text, [])
        inner = [(at, cls.of(aside, kind_of, depth + 1)) for at, aside in asides if aside]
        parse = cls(main, split_chunks(grammar_words(main.plain)), inner, kind_of)
        for chunk in parse.chunks:
            if chunk.part == "noun":
                chunk.kind = parse._kind(chunk)
        attach(parse.chunks)
        return parse

    def _kind(self, chunk: Chunk) -> str:
        term = self.bare(chunk, whole=True)
        if term is None:
            return "Time" if chunk.words[-1].text in ("時", "以降") else ""
        label = term.label.removesuffix("等")
        if label in RELATIVE_PLACES or label in _INSIDE:
            return "Place"
        known, guessed = self.kind_of(term)
        last = next((w.text for w in reversed(chunk.words) if w.text != "等"), label)
        if last in ("中", "上") and len(chunk.words) > 1:  # 走行中 is a time, 水中 a place
            is_act = chunk.words[-2].pos.endswith("サ変可能")
            return {"中": "Time", "上": ""}[last] if is_act or "間" in label else "Place"
        shown = _KINDS.get(last) or _KINDS.get(label[-3:]) or _KINDS.get(label[-2:])
        if not chunk.words[-1].pos.endswith("サ変可能"):
            shown = shown or _KINDS.get(label[-1:])
        return known or shown or ("Place" if last in RELATIVE_PLACES else guessed)

    def is_measure(self, term: Term) -> bool:
        endings = tuple(word for word, kind in _KINDS.items() if kind == "Measure")
        return term.label.endswith(endings) or self.kind_of(term)[0] == "Measure"

    def walk(self) -> Iterator[Parse]:
        yield self
        for _, aside in self.asides:
            yield from aside.walk()

    def asides_in(self, start: int, end: int) -> list[Parse]:
        low = bisect_right(self.asides, start, key=lambda aside: aside[0])
        high = bisect_right(self.asides, end, key=lambda aside: aside[0])
        return [aside for _, aside in self.asides[low:high]]

    def chunk_at(self, offset: int) -> Chunk | None:
        """The chunk whose content words cover a source offset."""
        at = bisect_left(self.text.starts, offset)
        index = bisect_right(self.chunks, at, key=lambda chunk: chunk.start) - 1
        if index < 0 or at >= self.chunks[index].end or self.text.starts[at] != offset:
            return None
        return self.chunks[index]

    def phrase(self, start: int, end: int) -> Phrase:
        return Phrase(*self.text.span(start, end), self.text.plain[start:end])

    def bare(self, chunk: Chunk, whole: bool = False) -> Term | None:
        """The term that a chunk names without its modifiers; unless `whole`, 踏切 for 踏切内."""
        if chunk.part != "noun":
            return Term(*self.text.span(chunk.start, chunk.end), chunk.label)
        words = list(chunk.words)
        while words and (words[0].text in POINTERS or words[0].pos == REFERENCE):
            del words[0]
        words = list(takewhile(lambda word: word.pos != REFERENCE, words))
        for index, word in enumerate(words[:-1]):
            counted = "助数詞" in words[index + 1].pos
            if word.pos.startswith("名詞-数詞") and counted and not _is_name(words, index):
                words = [w for w in words[:index] if w.text not in ("第", "約", "時速", "おおむね")]
                break
        if len(words) > 1 and words[-1].text in _INSIDE and not whole and chunk.kind == "Place":
            words = words[:-1] if words[-1].start - words[0].start > 1 else words
        label = "".join(word.text for word in words)
        if (
            not label
            or label in FORMAL_NOUNS
            or all(w.pos.startswith(("名詞-数詞", "補助記号")) for w in words)
        ):
            return None
        # A quotation may name a sign (「止まれ」), or only cite wording.
        if any(
            w.pos.startswith("名詞-引用") and len(w.text) > 6 and not is_noun(w.text) for w in words
        ):
            return None
        if label.isascii():
            label = self.text.plain[words[0].start : words[-1].end]
        return Term(*self.text.span(words[0].start, words[-1].end), label)

    def mention(self, first: Chunk, end: int) -> Term | None:
        """The term that runs from a chunk to a source offset, widened to whole compounds."""
        at = bisect_left(self.text.starts, end)
        index = bisect_left(self.chunks, at, key=lambda chunk: chunk.start) - 1
        last = self.chunks[index]
        term = self.bare(last)
        if last.is_numeric and last.part == "noun" and (term is None or term.end < end):
            return None
        if term is None or first is last:
            return term
        if self.bare(first) is None or last.words[-1].pos.startswith("形状詞"):  # 効きは十分
            return term
        before = self.phrase(first.start, last.start)
        # 友人や家族 is no kind of 家族, nor 道路の区間内 of 区間.
        earlier = (self.chunks[n] for n in reversed(range(index)))
        is_list = opens_list(next(c for c in earlier if c.part == "noun" or c is first))
        is_kind = last.part == "noun" and not is_list and term == self.bare(last, whole=True)
        head = term if is_kind else None
        return Term(before.start, term.end, before.text + last.label, head=head)

    def terms(self, chunk: Chunk) -> list[Term]:
        """The terms of a noun phrase, one for each coordinated noun."""
        return [term for member in conjuncts(chunk) for term in self.own_terms(member)]

    def own_terms(self, chunk: Chunk, depth: int = 0) -> list[Term]:
        """The terms of one noun, without those that are coordinated with it."""
        nouns = [c for c in chunk.children if c.part == "noun" and not c.is_conjunct]
        owners = [c for c in nouns if c.particle == "の" and c.label not in _NO_OWNERS]
        head = self.bare(chunk, whole=depth > 0 and chunk.case == "の")
        if chunk.label == "もの" or (chunk.label in _INSIDE and owners):  # 車両で…もの, 橋の上
            wholes = [c for c in nouns if c.case != "の"] if chunk.label == "もの" else owners
            if wholes and depth < _DEEPEST:
                return [t for c in conjuncts(wholes[0]) for t in self.own_terms(c, depth + 1)]
        if (head.label in RELATIVE_PLACES if head else chunk.is_numeric) and not depth:
            return self._relative_place(chunk, head)
        if head and head.label in _PERSONS and chunk.case != "の":  # 酒気を帯びている人
            whole = self.own_phrase(chunk)
            if whole and whole.text != head.label:
                return [Term(whole.start, whole.end, whole.text, head=head)]
        if head is None or not owners or depth > 1 or is_condition(chunk):
            return [head] if head else []
        owner, terms = owners[-1], []
        # An owner that a clause describes cannot stand without it: 明るい色の衣服.
        if (
            owner.label in _PERSONS
            or owner.is_numeric
            or any(child.is_predicate for child in owner.children)
        ):
            return [head]
        for member in conjuncts(owner):
            for term in self.own_terms(member, depth + 1):
                shares_head = (
                    member.kind == owner.kind
                )  # バスやタクシーの運転者, not 燃料やタイヤの溝
                label = f"{term.label}の{head.label}"
                terms.append(
                    Term(term.start, head.end, label, (term,), head) if shares_head else term
                )
        return terms if terms and terms[-1].head == head else [*terms, head]

    def own_phrase(self, chunk: Chunk) -> Phrase | None:
        """A noun with its modifiers, if that is short enough, and complete enough, for a label."""
        start = chunk.own_start
        if (aside := self.text.plain.rfind(_BESIDES, start, chunk.start)) >= 0:
            start = aside + len(_BESIDES)
        if chunk.end - start > _LONGEST_LABEL:
            return None
        whole = self.phrase(start, chunk.end)
        return None if any(word in whole.text for word in ("次の", "次に")) else whole

    def _relative_place(self, chunk: Chunk, head: Term | None) -> list[Term]:
        """踏切から10m以内の場所 is one term, which lies near 踏切."""
        anchors, pending = [], [chunk]
        for member in pending:
            term = self.bare(member) if member is not chunk else None
            if term and term.label not in RELATIVE_PLACES:
                anchors.append(term)
                pending += [c for c in member.children if c.is_conjunct]
            else:
                nouns = (c for c in member.children if c.part == "noun")
                pending += [c for c in nouns if member is not chunk or not c.is_conjunct]
        if not (whole := self.own_phrase(chunk)):
            return [head] if head else []
        if head is None and not anchors:
            return []
        anchors.sort(key=lambda anchor: anchor.start)
        return [Term(whole.start, whole.end, whole.text, tuple(anchors))]
