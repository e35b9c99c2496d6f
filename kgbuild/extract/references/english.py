"""Reads "Rule 12" and "Sections 3 to 5"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from kgbuild.annotation import Reference
from kgbuild.document import Document

_KIND = r"\b(?i:(rule|section|article|clause|regulation))"
_NUMBER = r"[A-Z]?\d{1,5}(?:\.\d{1,3}){0,4}[A-Za-z]?\b(?!\.\d)"
_MEMBER = rf"{_NUMBER}(?:\(\w{{1,4}}\))*"
_HEADING = re.compile(rf"{_KIND} ({_NUMBER})(?! ?(?:to|and|[-–]) ?\d)")
_OPENING = re.compile(rf"{_KIND} ({_NUMBER})(?:[.:](?: |$)|$| [-–—] )")
_CITATION = re.compile(
    rf"{_KIND}(?:[sS] {_MEMBER}(?:(?:,? (?:and|or|to|&) |, | ?[-–] ?){_MEMBER})*| {_MEMBER})"
)
_CITED = re.compile(rf"(?<![(\w])(to |[-–] ?)?({_NUMBER})")
_OWNER_AFTER = re.compile(
    r",? ?(?:(?:of|in|under) (?!this\b|these\b)(?:the\b|that\b|[A-Z])|\(?[A-Z]{2})"
)
_OWNER_BEFORE = re.compile(r"(?:\S [A-Z][\w()]*|[A-Z]{2}\w*|\d{4}|['’]s|\bits)[,:]? \(?$")
_OTHER_LAW = re.compile(
    r"(?<![Tt]his )(?<![Tt]hese )\b"
    r"(?:Act|Regulations|Order|Convention|Directive|Code|Rules(?! \w*\d))\b"
)
_HYPERLINK = re.compile(r"[^\[\]\n]{0,20}\]\(([^()#\s]*)[^()]*\)")


def _name(match: re.Match[str]) -> str:
    return f"{match[1].title()} {match[2]}"


class Rules:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.numbers: list[str] = []
        """The provision of each sentence, which a heading or the start of a paragraph gives."""
        self._positions: dict[str, list[int]] = defaultdict(list)
        opened, section, block = "", None, None
        for position, sentence in enumerate(document.sentences):
            opened = opened if sentence.section == section else ""
            if sentence.block != block and (opening := _OPENING.match(sentence.text.plain)):
                opened = _name(opening)
            section, block = sentence.section, sentence.block
            headed = map(_name, filter(None, map(_HEADING.match, section)))
            # A Rule lies inside a Section, but never inside another Rule.
            names = [*{name.split()[0]: name for name in (*headed, opened) if name}.values()]
            self.numbers.append(names[-1] if names else "")
            for name in names:
                self._positions[name].append(position)

    def _reference(self, start: int, end: int, name: str, is_abroad: bool) -> Reference | None:
        """A hyperlink says which file is meant. Without one, another law may be."""
        link = _HYPERLINK.match(self.document.text, end)
        file = PurePosixPath(unquote(link[1])).stem if link else ""
        if (link and "//" in link[1]) or (is_abroad and not link):
            return None
        positions = self._positions.get(name)
        if not positions or file not in ("", PurePosixPath(self.document.name).stem):
            return Reference(start, end, provision=name, file=file)
        is_single = positions[-1] - positions[0] < len(positions)
        return Reference(start, end, (positions[0], positions[-1])) if is_single else None

    def cited(self, position: int) -> Iterator[Reference]:
        text = self.document.sentences[position].text
        other_law = _OTHER_LAW.search(text.plain)
        for match in _CITATION.finditer(text.plain):
            if not match.start() and _OPENING.match(text.plain):
                continue
            is_abroad = bool(
                (other_law and other_law.end() <= match.start())
                or _OWNER_AFTER.match(text.plain, match.end())
                or _OWNER_BEFORE.search(text.plain, max(0, match.start() - 40), match.start())
            )
            found: list[Reference | None] = []
            for cited in _CITED.finditer(text.plain, match.start(), match.end()):
                span = text.span(cited.start(2) if found else match.start(), cited.end())
                new = self._reference(*span, f"{match[1].title()} {cited[2]}", is_abroad)
                first = found[-1] if cited[1] and found else None
                if first and first.sentences and new and new.sentences:  # Rules 3 to 5
                    found[-1] = Reference(
                        first.start, new.end, (first.sentences[0], new.sentences[1])
                    )
                else:
                    found.append(new)
            yield from filter(None, found)
