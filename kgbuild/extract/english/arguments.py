"""Decides what part of a rule each phrase around its verb is."""

from collections.abc import Iterator

from kgbuild.annotation import Term
from kgbuild.extract.draft import KindOf, Parts
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.tokens import COORDINATORS, OPENERS, Tokens
from kgbuild.language import en

CLAUSES = ("conditions", "exceptions", "asides", "relatives")
"""The openers whose phrase runs on through prepositions."""
_TIMES, _CIRCUMSTANCES = en.words("times"), en.words("circumstances")
_ACTORS = (*en.words("people"), *en.words("movers"))
_PERSON_ENDINGS = en.words("person_endings")


def _head(term: Term) -> str:
    return (term.head or term).label.split()[-1]


def is_actor(term: Term, kind_of: KindOf) -> bool:
    head = _head(term)
    known = kind_of(term)[0] or kind_of(Term(term.start, term.end, head))[0]
    return head in _ACTORS or (
        known in ("Agent", "Mover") if known else head.endswith(_PERSON_ENDINGS)
    )


def _phrases(tokens: Tokens, start: int, end: int) -> Iterator[tuple[str, int, int, int]]:
    """Each phrase's opener's key, its start, the end of its opener, and its end."""
    while start < end:
        if tokens[start] in (",", *COORDINATORS):
            start += 1
            continue
        opener, inner = tokens.find(start, OPENERS)
        role, stop = OPENERS.get(opener, ""), max(inner, start + 1)
        is_clause = role in CLAUSES or opener == "to"
        while stop < end:
            following = tokens.opener(stop)
            if following in ("exceptions", "conditions") and stop > inner and role != "exceptions":
                break
            if following and tokens[stop] != "of" and not is_clause and stop > inner:
                break
            if tokens[stop] == "," and tokens.opener(stop + 1):
                break
            stop += 1
        yield role, start, min(inner, stop), stop
        start = stop


def _role_of_preposition(terms: list[Term], kind_of: KindOf, is_spatial: bool) -> str:
    head = _head(terms[-1]) if terms else ""
    known = kind_of(terms[-1])[0] if terms else ""
    if head in _TIMES or known == "Time":
        return "times" if is_spatial else "manners"
    if not is_spatial or not terms or known in ("Measure", "Quality", "Action"):
        return "manners"
    return "conditions" if head in _CIRCUMSTANCES or known == "Situation" else "places"


def _noun_phrase(
    tokens: Tokens, role: str, first: int, inner: int, last: int, kind_of: KindOf, bare: str
) -> Parts:
    """What a noun phrase adds, with the preposition from `first` to `inner` if it has one."""
    terms, stop = nouns(tokens, inner, last)
    terms = [term for term in terms if term.label != "you" or (bare == "subjects" and not role)]
    is_measured = any(word[0].isdigit() for word in tokens.words(inner, stop))
    if is_measured and role and not (terms and _head(terms[-1]) in _TIMES):
        terms = [owner for term in terms for owner in term.of]  # within 10 metres of a junction
    part = _role_of_preposition(terms, kind_of, role == "places") if role else bare
    parts = Parts() if part in ("conditions", "manners") else Parts.of(part, terms)
    if tokens[first] in ("with", "using") and terms and kind_of(terms[-1])[0] == "Artifact":
        parts.tools += terms
    whole = tokens.phrase(first, last)
    says_more = is_measured or tokens.phrase(first, max(stop, first + 1)).end < whole.end
    says_more = says_more or tokens[first] in ("near", "outside", "opposite", "behind")
    if part in ("conditions", "times") or (says_more and part in ("subjects", "places")):
        parts.conditions.append(whole)
    elif part == "manners" or says_more or (not terms and tokens.is_adverb(first)):
        (parts.conditions if bare == "subjects" else parts.manners).append(whole)
    return parts


def parts_of(tokens: Tokens, start: int, end: int, kind_of: KindOf, bare: str = "objects") -> Parts:
    """The phrases in a range. `bare` is the part of a noun phrase that opens it."""
    parts = Parts()
    for role, first, inner, last in _phrases(tokens, start, end):
        if role == "exceptions":
            inner += tokens[inner] == "for"
            parts.exceptions += [tokens.phrase(inner, last)] if inner < last else []
        elif role == "conditions" or (role == "relatives" and bare == "subjects"):
            parts.conditions.append(tokens.phrase(first, last))
        elif role == "relatives":
            parts.manners.append(tokens.phrase(first, last))
        elif role != "asides":
            part = bare if first == start or bare == "subjects" else "manners"
            parts += _noun_phrase(tokens, role, first, inner, last, kind_of, part)
    return parts
