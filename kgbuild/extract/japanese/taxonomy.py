"""Subclass links that a sentence states: by definition, by example, or by listing kinds."""

from collections.abc import Iterator
from itertools import pairwise

from kgbuild.annotation import Subclass, Term
from kgbuild.extract.japanese.arguments import announces
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import RELATIVE_PLACES, Parse
from kgbuild.extract.japanese.tree import conjuncts, is_condition, modifies_noun
from kgbuild.language import ja

_DEFINING = ja.words("defining")
_CATEGORIES = ja.words("categories")
_VAGUE = ja.words("vague_nouns") + ja.words("matters")
_DIVIDING = ("分かれる", "分ける", "区分", "分類", "大別")


def _is_plain(chunk: Chunk) -> bool:
    """Whether a noun stands unqualified, so that what is said holds for all of its kind."""
    return not chunk.is_numeric and all(child.is_conjunct for child in chunk.children)


def _is_alike(one: Term, other: Term) -> bool:
    return one.label[-1] == other.label[-1] != "等"


def _term(parse: Parse, chunk: Chunk) -> Term | None:
    term = parse.bare(chunk, whole=True) if chunk.part == "noun" else None
    return None if not term or term.label in RELATIVE_PLACES or is_condition(chunk) else term


def _plain_terms(parse: Parse, chunk: Chunk, start: int = 0) -> list[Term]:
    members = [m for m in conjuncts(chunk) if _is_plain(m) and not parse.asides_in(m.start, m.end)]
    members = [member for member in members if member.start >= start]
    return [term for member in members if (term := _term(parse, member))]


def _is_source(parse: Parse, chunk: Chunk) -> bool:
    """政令 in 政令で定める車 says who decides, and names no kind."""
    return parse.text.plain.startswith("定め", chunk.stop)


def _definiens(parse: Parse) -> Chunk | None:
    """B in …Bをいう."""
    text = parse.text.plain.split("。")[0]
    ending = max((e for e in _DEFINING if text.endswith(e)), key=len, default="")
    end = len(text) - len(ending)
    chunk = next((c for c in parse.chunks if c.start < end <= c.stop), None) if ending else None
    if said := next((c for c in parse.chunks if c.label == "いう" and c.joint == "and"), None):
        chunk = next((c for c in said.children if c.case == "を"), None)  # Bをいい、Cを含まない
    if chunk and chunk.label == "もの":  # 車両であって…ものをいう
        wholes = [c for c in chunk.children if c.case in ("であって", "のうち", "で")]
        wholes = [whole for whole in wholes if not _is_source(parse, whole)]
        return wholes[0] if wholes and len(conjuncts(wholes[0])) == 1 else None
    return chunk


def _defined(parse: Parse, name: Term, definiens: Chunk | None) -> Iterator[Subclass]:
    if definiens is None:
        return
    root = parse.chunks[-1]
    is_amended = any(c.label == "いう" and c.joint == "and" for c in parse.chunks)
    is_widened = is_amended and root.label == "含む" and not root.ending.negated
    amendment = parse.text.plain[definiens.stop :] if is_amended and not is_widened else ""
    # Where other words stand between the name and the list, it may be part of a description.
    after = (c for c in parse.chunks if parse.text.starts[c.start] >= name.end)
    is_list = len(conjuncts(definiens)) > 1 and next(after, definiens).start == definiens.first
    kinds = _plain_terms(parse, definiens) if is_list else []
    if is_widened:  # …をいい、Cを含む. C need not be of the genus, so the name is not either.
        kinds += [t for c in root.children if c.case == "を" for t in _plain_terms(parse, c)]
    elif len(conjuncts(definiens)) == 1 and (genus := _term(parse, definiens)):
        yield Subclass(name, genus, "definition")  # Aとは…するBをいう
    # AとはB、Cをいう, unless it goes on to leave some of B out.
    yield from (Subclass(kind, name, "definition") for kind in kinds if kind.label not in amendment)


def _is_headword(parse: Parse, chunk: Chunk) -> bool:
    """Whether a noun fills the first of a definition's two columns: 車両　自動車及び…をいう."""
    text = parse.text.plain
    return chunk.start == 0 and text[chunk.end : chunk.end + 1].isspace() and "とは" not in text


def fused_name(parse: Parse) -> Chunk | None:
    """The first noun of a definition that lost the gap between its columns: 車両自動車及び…をいう.

    Nothing in the sentence shows where the name ends, so that noun is no term.
    """
    text = parse.text.plain.removesuffix("。")
    has_name = " " in text or any(c.case in ("は", "とは") and c.comma for c in parse.chunks[:6])
    is_fused = text.endswith("をいう") and "とは" not in text and not has_name
    return parse.chunks[0] if is_fused else None


def _definitions(parse: Parse) -> Iterator[Subclass]:
    for chunk in parse.chunks:
        is_name = chunk.particle == "とは" or _is_headword(parse, chunk)
        if is_name and _is_plain(chunk) and (name := _term(parse, chunk)):
            yield from _defined(parse, name, _definiens(parse))
    for at, aside in parse.asides:  # A(…Bをいう。)
        noun = parse.chunk_at(parse.text.starts[at - 1]) if at else None
        if noun and noun.end == at and (name := _term(parse, noun)):
            # A long aside is easily misread, so the two names must bear the link out.
            links = _defined(aside, name, _definiens(aside))
            yield from (
                k for k in links if _is_alike(k.sub, k.super) or k.super.label in _CATEGORIES
            )


def _ends_phrase(chunk: Chunk) -> bool:
    """Whether a noun is no part of a longer phrase, as 政令 is in 政令で定める車."""
    verb = chunk.head
    is_inner = verb and verb.joint == "modifier" and not (verb.head and is_condition(verb.head))
    return not (is_inner or chunk.is_conjunct or chunk.conjunction or modifies_noun(chunk))


def _others(parse: Parse) -> Iterator[Subclass]:
    """B、Cその他のA. Only a bare A is sure to be what they are examples of."""
    for index, (before, chunk) in enumerate(pairwise(parse.chunks)):
        is_bare = before.conjunction == "その他の" and _is_plain(chunk) and _ends_phrase(chunk)
        whole = _term(parse, chunk) if is_bare and not _is_source(parse, chunk) else None
        if not whole or whole.label in _VAGUE or whole.label.endswith("等"):
            continue
        # Only the unbroken row of nouns counts, and not one of another sort: 夜間、クレーン….
        members, sorts = set(conjuncts(chunk)), ("", "Mover", "Artifact", before.kind, chunk.kind)
        for member in reversed(parse.chunks[: index + 1]):
            if member not in members or not _is_plain(member) or member.kind not in sorts:
                break
            if not parse.asides_in(member.start, member.end) and (kind := _term(parse, member)):
                yield Subclass(kind, whole, "example")


def _examples(parse: Parse) -> Iterator[Subclass]:
    """BやCなどのA. The same words also say whose A it is (バスなどの運転者), so A must fit."""
    for chunk in parse.chunks:
        marked = chunk.particle == "などの" or (chunk.label.endswith("等") and chunk.case == "の")
        if not (marked or chunk.conjunction == "その他の") or not chunk.head:
            continue
        if chunk.part != "noun" or not (whole := _term(parse, chunk.head)):
            continue
        kinds = {member.kind for member in conjuncts(chunk)} - {""}
        if chunk.head.kind and kinds - {chunk.head.kind}:
            continue
        # In A、B、CやDなどのE、F the commas are those of the list that E is in.
        commas = [m.stop for m in conjuncts(chunk) if m.comma and chunk.head.is_conjunct]
        examples = _plain_terms(parse, chunk, max(commas, default=0))
        if chunk.label.endswith("等") and examples and examples[-1].end > examples[-1].start + 1:
            if len(examples) == 1:  # 車両等の… is mostly a defined name
                continue
            last = examples.pop()
            examples.append(Term(last.start, last.end - 1, last.label.removesuffix("等")))
        is_named = whole.label.endswith(_CATEGORIES) and chunk.head.case != "の"
        if is_named or any(_is_alike(example, whole) for example in examples):
            yield from (Subclass(example, whole, "example") for example in examples)


def _divisions(parse: Parse) -> Iterator[Subclass]:
    """AはBとCに分かれる."""
    root = parse.chunks[-1]
    cases = {child.case: child for child in root.children if child.part == "noun"}
    if root.label in _DIVIDING and "は" in cases and "に" in cases and _is_plain(cases["は"]):
        whole, kinds = _term(parse, cases["は"]), _plain_terms(parse, cases["に"])
        # A road is divided into parts too; kinds show by sharing their last character.
        if whole and len(kinds) > 1 and all(_is_alike(kind, whole) for kind in kinds):
            yield from (Subclass(kind, whole, "definition") for kind in kinds)


def _kinds(parse: Parse) -> Iterator[Subclass]:
    """AはBの一種です."""
    topic = next((chunk for chunk in parse.chunks if chunk.case == "は"), None)
    for before, chunk in pairwise(parse.chunks):
        is_kind = chunk.label == "一種" and before.case == "の" and not chunk.ending.negated
        if topic and is_kind and (whole := _term(parse, before)):
            yield from (Subclass(k, whole, "definition") for k in _plain_terms(parse, topic))


def subclasses(parse: Parse) -> list[Subclass]:
    if not parse.chunks:
        return []
    readers = (_definitions, _examples, _others, _divisions, _kinds)
    return list(dict.fromkeys(link for read in readers for link in read(parse)))


def lists_kinds_of(parse: Parse) -> Term | None:
    """A, in the lead-ins Aには次の種類がある and Aとは次のものをいう."""
    topics = [c for c in parse.chunks if c.case in ("には", "とは", "は") and _is_plain(c)]
    pointing = [c for c in parse.chunks if c.label in ("種類", "もの") and announces(c)]
    is_listing = parse.chunks and parse.chunks[-1].label in ("ある", "いう", *_DIVIDING)
    if not (topics and pointing and is_listing) or "以外" in parse.text.plain:
        return None
    return _term(parse, topics[0])
