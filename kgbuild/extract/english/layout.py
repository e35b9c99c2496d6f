"""What a sentence's shape says of it: a caption, a title, or the lead-in of a list."""

from kgbuild.document import Sentence
from kgbuild.extract.english.syntax import CLAUSE_VERBS
from kgbuild.extract.english.tokens import COORDINATORS, OPENERS, PARTICLES, Tokens
from kgbuild.language import en

_FIGURES = en.words("figures")
_STOPS = (".", "!", "?")


def is_caption(tokens: Tokens, sentence: Sentence) -> bool:
    """As "Figure 2: Keep clear", or a line that cites the heading that it stands under."""
    if not (tokens[0].isalpha() and tokens[1][-1:].isdigit() and tokens[2] == ":"):
        return False
    label = " ".join(tokens.words(0, 2))
    is_cited = any(heading.lower() == label for heading in sentence.section)
    return tokens[0] in _FIGURES or is_cited or tokens[len(tokens) - 1] not in (*_STOPS, ":")


def after_label(tokens: Tokens) -> int:
    """Skips a letter that numbers a step ("B Stop here"), or a sign that marks a note."""
    start = 0
    while tokens[start] and not tokens[start].isalnum() and len(tokens[start]) == 1:
        start += 1
    is_letter = len(tokens[start]) == 1 and tokens.is_capitalised(start + 1)
    is_title = tokens.is_capitalised(start + 2) or tokens[start] == "i"
    is_article = tokens[start] == "a" and tokens.is_content(start + 1)
    return start + (is_letter and not is_title and not is_article)


def is_lead_in(tokens: Tokens) -> bool:
    words = tokens.words(0, len(tokens))
    return words[-1] not in _STOPS or any(
        word == "following" and words[index - 1] == "the" for index, word in enumerate(words)
    )


def last_word(tokens: Tokens) -> int:
    return max((i for i in range(len(tokens)) if tokens[i][0].isalnum()), default=0)


def dangles(tokens: Tokens) -> str:
    """The words that a sentence breaks off with, if they need more: "when", "such as"."""
    end = last_word(tokens) + 1
    for start in range(max(end - 4, 0), end):
        words = " ".join(tokens.words(start, end))
        if words in (*OPENERS, *COORDINATORS, *CLAUSE_VERBS, "avoid") and words not in PARTICLES:
            return words
    return ""


def may_command(tokens: Tokens, sentence: Sentence) -> bool:
    """A title or a sign's name can look like a command, but is not punctuated as a sentence."""
    words = tokens.words(0, len(tokens))
    is_addressed = "you" in words and any(OPENERS.get(word) == "conditions" for word in words)
    is_sentence = words[-1] in (".", "!", ":") or is_addressed or dangles(tokens)
    return "." in words if sentence.cells else bool(is_sentence or sentence.marker)
