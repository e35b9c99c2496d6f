"""The subclass links that a sentence states, by example or by definition."""

from collections.abc import Iterator

from kgbuild.annotation import Subclass, Term
from kgbuild.extract.draft import KindOf
from kgbuild.extract.english.arguments import sure_kind
from kgbuild.extract.english.nouns import all_nouns, noun, nouns
from kgbuild.extract.english.syntax import RELATIVES, is_finite, opens_adverbial
from kgbuild.extract.english.tokens import DETERMINERS, Tokens, lemmas, singular
from kgbuild.language import en

_EXAMPLES = ("such as", "including")
_IN_BRACKETS = ("e.g.", "eg", "for example")
_DEFINING, _INCLUDING = en.words("defining"), en.words("including")
_KINDS, _VAGUE, _ROLES = en.words("kinds"), en.words("vague_nouns"), en.words("roles")


def _is_class(term: Term) -> bool:
    return not (term.head or term.label in (*_VAGUE, "you", "we"))


def _is_attached(tokens: Tokens, start: int) -> bool:
    """After "rules for animals, including…", the examples may be of either noun."""
    link = start - 1
    is_link = tokens.opener(link) in ("places", "manners") or tokens.is_gerund(link)
    return tokens[link] == "or" or (
        is_link and (tokens.is_plural(link - 1) or tokens[link] == "of")
    )


def _examples(tokens: Tokens) -> Iterator[Subclass]:
    # "Including" also lists parts and topics, above all where no verb makes a statement.
    is_statement = any(is_finite(tokens, index) for index in range(len(tokens)))
    for whole, first, end in all_nouns(tokens):
        cues = _EXAMPLES + (_IN_BRACKETS if tokens[end] == "(" else ())
        cue, start = tokens.find(end + (tokens[end] in (",", "(")), cues)
        is_plural = tokens.is_plural(end - 1)
        is_sure = (
            is_plural and is_statement if cue == "including" else is_plural or cue == "such as"
        )
        is_definite = tokens[first] == "the" and not is_plural
        is_definite |= tokens[end - 2][:1].isdigit()  # 7.5 tonnes (including any trailer)
        if (
            cue
            and is_sure
            and _is_class(whole)
            and not (is_definite or _is_attached(tokens, first))
        ):
            members = _members(tokens, start + (tokens[start] == ","))
            yield from (Subclass(kind, whole, "example") for kind in members)


def _members(tokens: Tokens, start: int) -> list[Term]:
    """The nouns of a list of examples, which ends with the one after "and" or "or"."""
    kinds, stop = nouns(tokens, start, len(tokens))
    words = tokens.words(start, stop)
    joint = next((i for i, word in enumerate(words, start) if word in ("and", "or")), stop)
    if "," in tokens.words(joint, stop):
        kinds, stop = nouns(tokens, start, joint + tokens.words(joint, stop).index(","))
    elif joint == stop and not {")", "etc"} & set(tokens.words(stop, stop + 2)):
        kinds, stop = nouns(tokens, start, start + [*words, ","].index(","))
    is_cut = tokens.is_content(stop) and not (is_finite(tokens, stop) or tokens.is_participle(stop))
    if is_cut or tokens[stop] in DETERMINERS:
        kinds = kinds[:-1]  # "such as changing a wheel"
    names = {tokens.span(i, i + 1)[0] for i in range(start, stop) if tokens.is_capitalised(i)}
    kinds = [
        kind for kind in kinds if not ("ADJ" in lemmas(kind.label) or kind.label.endswith("ed"))
    ]
    return [kind for kind in kinds if _is_class(kind) and kind.start not in names]


def _others(tokens: Tokens, kind_of: KindOf) -> Iterator[Subclass]:
    """As in "saws, drills and other tools"."""
    stop = 0
    for _, first, _ in all_nouns(tokens) if "other" in tokens.words(0, len(tokens)) else ():
        if first < stop:
            continue
        terms, stop = nouns(tokens, first, len(tokens))
        words = tokens.words(first, stop)
        other = first + words.index("other") if "other" in words else 0
        joints = [word for word in words if word in ("and", "or", "of")]
        is_verb = tokens[first] in ("a", "an") and tokens.is_plural(
            stop - 1
        )  # "…or other boat calls"
        if tokens[other - 1] not in ("and", "or") or joints[1:] or is_verb:
            continue
        *kinds, whole = terms
        # A list may begin in an opening phrase: "After a storm, masts and other spars…".
        is_fronted = opens_adverbial(tokens, 0) and "," not in tokens.words(0, first)
        is_unsure = "," in words and (is_fronted or _is_attached(tokens, first))
        # In "cars, vans and other goods vehicles", only the last is sure to be a goods vehicle.
        kinds = kinds[is_unsure:][-1:] if " " in whole.label else kinds[is_unsure:]
        kinds = [kind for kind in kinds if _is_class(kind)]
        # "Other vehicles" mostly means other than yours, so there the kinds must be seen to agree.
        top = sure_kind(whole, kind_of)
        tops = {sure_kind(kind, kind_of) for kind in kinds} - {top}
        agrees = not tops if top in ("Agent", "Mover") else not top or tops <= {""}
        is_last = (
            whole.start == tokens.span(other + 1, other + 2)[0] if tokens[other + 1] else False
        )
        if agrees and is_last and _is_class(whole) and whole.label not in _ROLES:
            yield from (Subclass(kind, whole, "example") for kind in kinds)


def _definition(tokens: Tokens) -> Iterator[Subclass]:
    """Reads "An A is a B that…", "A means a B…" and "A means a B, a C or a D"."""
    cues = ((i, *tokens.find(i, _DEFINING + _INCLUDING)) for i in range(min(len(tokens), 12)))
    verb, cue, at = next((entry for entry in cues if entry[1]), (0, "", 0))
    start = max((i + 1 for i in range(verb) if tokens[i] == ","), default=0)
    name, end = noun(tokens, start, verb) if verb else (None, 0)
    if name is None or not _is_class(name) or any(w.isalnum() for w in tokens.words(end, verb)):
        return
    is_copula = cue in ("is", "are")
    if tokens[start] in ("the", "this", "these", "your") and (is_copula or cue in _INCLUDING):
        return
    is_quoted = not tokens[at].isalnum()  # RED means "Stop"
    if is_quoted or (cue == "is" and tokens[at] not in ("a", "an", "any")):
        return
    at += 3 * (tokens[at + 1] in _KINDS and tokens[at + 2] == "of")
    kinds, stop = nouns(tokens, at, len(tokens))
    rest = [singular(word) for word in tokens.words(stop, len(tokens)) if word != ","]
    is_whole = rest[:1] in ([], ["."], [";"], ["but"]) or rest[:3] == ["and", "does", "not"]
    if not is_copula and is_whole and (kinds[1:] or cue in _INCLUDING):
        # "…but does not include toy cars" leaves some cars out.
        kinds = [kind for kind in kinds if kind.label.split()[-1] not in rest]
        yield from (Subclass(kind, name, "definition") for kind in kinds if _is_class(kind))
    elif len(kinds) == 1 and _is_class(kinds[0]) and cue not in _INCLUDING:
        is_narrowed = tokens[stop] in (*RELATIVES, "for") or tokens.is_participle(stop)
        if cue != "are" or (tokens.is_plural(stop - 1) and is_narrowed and start == 0):
            yield Subclass(name, kinds[0], "definition")


def subclasses(whole: Tokens, main: Tokens, kind_of: KindOf) -> list[Subclass]:
    """`main` is the sentence without its brackets."""
    examples = [*_examples(whole), *_examples(main), *_others(main, kind_of)]
    return list(dict.fromkeys([*examples, *_definition(main)]))
