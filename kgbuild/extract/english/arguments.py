"""Decides what part of a rule each phrase around its verb is."""

from collections.abc import Iterator

from kgbuild.annotation import Term
from kgbuild.extract.draft import KindOf, Parts
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.syntax import CLAUSES, has_finite
from kgbuild.extract.english.tokens import COORDINATORS, DETERMINERS, OPENERS, Tokens, singular
from kgbuild.language import en

_TIMES, _CIRCUMSTANCES = en.words("times"), en.words("circumstances")
_PEOPLE, _MOVERS = en.words("people"), en.words("movers")
_UNITS = en.table("units")
_COMPARATIVES = [words for words in en.table("comparators_before") if words.endswith(" than")]
_OPENERS = OPENERS | dict.fromkeys(_COMPARATIVES, "manners")
_PERSON_ENDINGS = en.words("person_endings")


def _head(term: Term) -> str:
    return (term.head or term).label.split()[-1]


def _kind(term: Term, kind_of: KindOf) -> str:
    return kind_of(term)[0] or kind_of(Term(term.start, term.end, _head(term)))[0]


def is_person(term: Term, kind_of: KindOf) -> bool:
    head, known = _head(term), _kind(term, kind_of)
    return head in _PEOPLE or (known == "Agent" if known else head.endswith(_PERSON_ENDINGS))


def sure_kind(term: Term, kind_of: KindOf) -> str:
    """A term's top class where the ontology or a word list has it: no guess from its ending."""
    head = _head(term)
    return "Agent" if head in _PEOPLE else "Mover" if head in _MOVERS else _kind(term, kind_of)


def is_actor(term: Term, kind_of: KindOf) -> bool:
    return is_person(term, kind_of) or _head(term) in _MOVERS or _kind(term, kind_of) == "Mover"


def _is_bound(tokens: Tokens, index: int) -> bool:
    """Whether a preposition belongs to the noun before it: "a bay marked with a cross"."""
    is_described = tokens.is_participle(index - 1) and tokens.is_content(index - 2)
    return tokens[index] == "of" or (is_described and tokens.opener(index) not in CLAUSES)


def _phrases(tokens: Tokens, start: int, end: int) -> Iterator[tuple[str, int, int, int]]:
    """Each phrase's opener's key, its start, the end of its opener, and its end."""
    while start < end:
        if tokens[start] in (",", *COORDINATORS):
            start += 1
            continue
        opener, inner = tokens.find(start, _OPENERS)
        opener, inner = ("", start) if opener == "at least" else (opener, inner)
        role, stop = _OPENERS.get(opener, ""), max(inner, start + 1)
        if (
            opener == "as"
            and has_finite(tokens, inner, end)
            and "as" not in tokens.words(inner, inner + 4)
        ):
            role = "asides"  # a reason
        has_verb = tokens.is_base_form(inner) if opener == "to" else tokens.is_gerund(inner)
        is_clause = role in CLAUSES or (role == "manners" and has_verb)
        while stop < end:
            following = _OPENERS.get(tokens.find(stop, _OPENERS)[0], "")
            is_limit = following in ("exceptions", "conditions")
            is_limit &= stop > inner or role == "places"
            # A reason keeps its own conditions, and an exception its own too.
            is_reason = role == "asides" and has_finite(tokens, inner, stop)
            if is_limit and role != "exceptions" and not is_reason:
                break
            if (
                following
                and not _is_bound(tokens, stop)
                and tokens[stop - 1] != "at"
                and not (opener in _COMPARATIVES and tokens[stop] in ("above", "below", "from"))
                and not is_clause
                and stop > inner
            ):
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


def _is_adverbial(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the words after a noun say how or how often, and nothing about that noun."""
    words = [singular(word) for word in tokens.words(start, end) if word.isalnum()]
    is_time = bool(words) and words[0] in ("every", "each", "twice") and words[-1] in _TIMES
    return is_time or (len(words) == 1 and words[0].endswith("ly") and words[0] != "only")


def _noun_phrase(
    tokens: Tokens, role: str, first: int, inner: int, last: int, kind_of: KindOf, bare: str
) -> Parts:
    """What a noun phrase adds, with the preposition from `first` to `inner` if it has one."""
    terms, stop = nouns(tokens, inner, last)
    if terms and stop < last and _is_adverbial(tokens, stop, last):  # "inspect cranes every day"
        own = _noun_phrase(tokens, role, first, inner, stop, kind_of, bare)
        return own + Parts(manners=[tokens.phrase(stop, last)])
    is_measured = any(word[0].isdigit() for word in tokens.words(inner, stop))
    terms = [
        term
        for term in terms
        if term.label != "you" and not (is_measured and term.label in _UNITS and not role)
    ]
    is_participle = tokens.is_gerund(inner) and tokens[inner + 1] in DETERMINERS
    if tokens[inner] == "you" or is_participle:
        terms = []  # "between you and the kerb", "park facing the sea"
    if is_measured and role and not (terms and _head(terms[-1]) in _TIMES):
        terms = [owner for term in terms for owner in term.of]  # within 10 metres of a junction
    part = _role_of_preposition(terms, kind_of, role == "places") if role else bare
    parts = Parts() if part in ("conditions", "manners") else Parts.of(part, terms)
    if tokens[first] in ("with", "using") and terms and kind_of(terms[-1])[0] == "Artifact":
        parts.tools += terms
    whole = tokens.phrase(first, last)
    says_more = is_measured or tokens.phrase(first, max(stop, first + 1)).end < whole.end
    says_more = says_more or tokens[first] in ("near", "outside", "opposite", "behind")
    if part in ("conditions", "times") or (says_more and part == "places"):
        parts.conditions.append(whole)
    elif part == "manners" or says_more or (not terms and tokens.is_adverb(first)):
        parts.manners.append(whole)
    return parts


def subject_of(tokens: Tokens, start: int, end: int, kind_of: KindOf) -> Parts:
    """What narrows a subject is kept whole, as a condition: "riders who carry loads"."""
    terms, stop = nouns(tokens, start, end)
    rest = (i for i in range(stop, end) if tokens.opener(i) in ("exceptions", "asides"))
    limit = next(rest, end)
    parts = parts_of(tokens, limit, end, kind_of) + Parts(subjects=terms)
    if any(tokens.is_content(index) or tokens.opener(index) for index in range(stop, limit)):
        parts.conditions.append(tokens.phrase(start, limit))
    return parts


def parts_of(tokens: Tokens, start: int, end: int, kind_of: KindOf, bare: str = "objects") -> Parts:
    """The phrases in a range. `bare` is the part of a noun phrase that opens it."""
    parts = Parts()
    for role, first, inner, last in _phrases(tokens, start, end):
        if role == "exceptions":
            inner += tokens[inner] == "for"
            parts.exceptions += [tokens.phrase(inner, last)] if inner < last else []
        elif role == "conditions":
            parts.conditions.append(tokens.phrase(first, last))
        elif role == "relatives":
            parts.manners.append(tokens.phrase(first, last))
        elif role != "asides":
            part = bare if first == start else "manners"
            parts += _noun_phrase(tokens, role, first, inner, last, kind_of, part)
    return parts
