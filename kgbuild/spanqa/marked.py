"""A sentence with two marked terms, and its label, as SemEval-2010 Task 8 writes them."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from kgbuild.language.script import language_of, normalise, standard
from kgbuild.markup import Link, Markup, Mention
from kgbuild.spanqa.relations import OTHER, Relations
from kgbuild.text import Text

MAX_TERM = 100
"""Characters. Two such terms and a question always fit an encoder's window whole."""
_MARK = re.compile(r"""[<＜](/?[eE][12])(?: type=["']?([^"'<>]{1,100})["']?)?[>＞]""")
LABEL = re.compile(r"([^\s()]+) ?\( ?e([12]) ?, ?e(?!\2)[12] ?\)")
_EXAMPLE = "as in: The <e1>fire</e1> came from a <e2>spark</e2>."


class Marked(NamedTuple):
    id: str
    markup: Markup
    """With its two mentions in the order of the text."""
    e1: int = 0
    """Which of them is e1."""
    error: str = ""

    def label(self, link: Link | None) -> str:
        if not link:
            return OTHER
        return f"{link.label}({'e1,e2' if link.source == self.e1 else 'e2,e1'})"

    def labelled(self, label: str, relations: Relations) -> Marked:
        names = relations.asked_in(language_of(self.markup.text))
        match = LABEL.fullmatch(standard(label))
        if label != OTHER and not (match and match[1] in names):
            like = get_close_matches(label.partition("(")[0], names, 1) or names
            raise ValueError(
                f'unknown label "{label[:60]}". Give {OTHER}, or a relation ({", ".join(like)}) '
                "followed by (e1,e2) or (e2,e1)."
            )
        source = self.e1 if match and match[2] == "1" else 1 - self.e1
        links = (Link(source, 1 - source, match[1]),) if match else ()
        return self._replace(markup=replace(self.markup, links=links))


def parse_marked(sentence: str, relations: Relations, id: str = "1") -> Marked:
    if re.search(r"[\ud800-\udfff]", sentence):  # How Python keeps a command line's stray bytes.
        raise ValueError("not text in UTF-8. Set the terminal to UTF-8, or use --file.")
    marks = list(_MARK.finditer(sentence))
    names = [mark[1].lower() for mark in marks]
    for name in ("e1", "/e1", "e2", "/e2"):
        if (count := names.count(name)) != 1:
            fault = f"<{name}> stands {count} times" if count else f"<{name}> is missing"
            raise ValueError(f"{fault}. Mark two terms, {_EXAMPLE}")
    if names not in (["e1", "/e1", "e2", "/e2"], ["e2", "/e2", "e1", "/e1"]):
        raise ValueError(f"the term marks overlap. Close one before the next, {_EXAMPLE}")
    text = normalise(Text.of(sentence).replace(_MARK))
    if not relations.asked_in(language := language_of(text.plain)):
        raise ValueError(
            f'no relation set is for `language = "{language}"`. Add one to the pipeline.'
        )
    mentions = []
    for opening, closing in (marks[:2], marks[2:]):
        inside = text.locate(opening.end(), closing.start())
        term = text.plain[inside]
        if not 0 < len(term.strip()) <= MAX_TERM:
            raise ValueError(f"the term in <{opening[1]}> must have 1 to {MAX_TERM} characters.")
        start = inside.stop - len(term.lstrip())
        mentions.append(Mention(start, start + len(term.strip()), opening[2] or ""))
    return Marked(id, Markup(text.plain, tuple(mentions)), e1=int(names[0] == "e2"))
