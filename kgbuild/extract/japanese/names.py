"""Names that a sentence defines: 都道府県公安委員会(以下「公安委員会」という。)."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kgbuild.annotation import Term
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import POINTERS, Parse
from kgbuild.extract.japanese.tree import conjuncts
from kgbuild.extract.japanese.words import REFERENCE
from kgbuild.extract.names import Definition
from kgbuild.text import Text

_NAME = re.compile(
    "以下、?([^「」()。]{0,60}?)(?:単に)?[「『]([^「」『』]+)[」』]と(?:総称|いう|いいます|言う|呼ぶ|呼びます|称す|略す)"
)
_LAW_NUMBER = re.compile("(?:(?:明治|大正|昭和|平成|令和)[^。]*号。?)?")
_CITING = ("規定する", "規定")


def _is_shortened(short: str, full: str) -> bool:
    """Whether the characters of one name stand in order in the other."""
    rest = iter(full)
    return all(character in rest for character in short)


def _only_cites(chunk: Chunk) -> bool:
    """第二条に規定する and 同項の say where a term is defined, and do not narrow it."""
    if chunk.label in _CITING and chunk.is_predicate:
        return True
    return chunk.words[-1].pos == REFERENCE and chunk.case == "の"


def _full(parse: Parse, chunk: Chunk, short: str) -> Term | None:
    """The noun before a definition, unless the name covers more than it, or less."""
    bare = parse.bare(chunk, whole=True) if chunk.part == "noun" else None
    if not bare or short.endswith("等") != bare.label.endswith("等"):
        return None
    if bare.label != parse.text.plain[chunk.start : chunk.end] or bare.label.startswith(POINTERS):
        return None
    is_shortened = _is_shortened(short, bare.label)
    # In A(以下「a」という。)及びB(以下「b」という。), each name is its own noun's.
    previous = next((a for a, b in pairwise(parse.chunks) if b is chunk), None)
    others = conjuncts(chunk)[:-1]
    if previous and previous.part == "noun" and (previous.conjunction or not previous.particle):
        others.append(previous)  # The parser may have missed a list.
    if others and not (is_shortened and short[0] == bare.label[0]):
        asides = parse.asides_in(others[-1].start, others[-1].end)
        if not any(_NAME.search(aside.text.plain) for aside in asides):
            return None
    modifiers = [child for child in chunk.children if not child.is_conjunct]
    if not modifiers:
        is_described = previous and (previous.joint == "modifier" or previous.case == "の")
        return None if is_described else bare
    if all(map(_only_cites, modifiers)):
        return bare if is_shortened and short[0] == bare.label[0] else None
    [owned, *more] = parse.own_terms(chunk) or [bare]  # 二輪車の運転者, but not 改正後の法律
    is_whole = owned.of and owned.start == parse.text.starts[chunk.first] and not more
    is_plain = is_whole and not parse.asides_in(chunk.first, chunk.start)
    return owned if is_plain and not re.search("[前後]の", owned.label) else None


def definitions(text: Text, parses: list[Parse]) -> Iterator[Definition]:
    nouns: dict[int, tuple[Parse, Chunk]] = {}
    for parse in parses:
        for at, aside in parse.asides:
            chunk = parse.chunk_at(parse.text.starts[at - 1]) if at else None
            found = _NAME.search(aside.text.plain)
            if not (found and chunk and chunk.end == at):
                continue
            # Any other words in the brackets, such as …に限る, narrow the noun.
            rest = [a.text.plain for a in parse.asides_in(chunk.start, at) if a is not aside]
            if all(map(_LAW_NUMBER.fullmatch, [*rest, aside.text.plain[: found.start()]])):
                nouns[aside.text.starts[found.start(2)]] = parse, chunk
    for found in _NAME.finditer(text.plain):
        name = Term(*text.span(*found.span(2)), found[2])
        full = _full(*nouns[name.start], name.label) if name.start in nouns else None
        is_short = full and full.label != name.label and "総称" not in found[0]
        yield name, full if is_short else None, found[1]
