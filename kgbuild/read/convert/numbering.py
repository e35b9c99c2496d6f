"""Word's styles and automatic numbering: what a paragraph's own XML leaves unsaid."""

import re
from collections import defaultdict
from collections.abc import Iterator

from docx.oxml.ns import nsmap, qn
from lxml.etree import _Element as Element

from kgbuild.read.convert.numerals import numeral
from kgbuild.read.convert.parts import BULLET, count


def value(element: Element | None, path: str) -> str | None:
    """The `w:val` at a path. A switch that is there without one is on."""
    found = None if element is None else element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"), "1")


def is_on(switch: str | None) -> bool:
    return switch not in (None, "0", "false", "off")


def _by(root: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    return {} if root is None else {e.get(qn(key)): e for e in root.iterchildren(qn(tag))}


class Styles:
    def __init__(self, root: Element | None) -> None:
        self.styles = _by(root, "w:style", "w:styleId")

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        name, seen = value(paragraph, "w:pPr/w:pStyle"), set()
        while name in self.styles and name not in seen:
            seen.add(name)
            yield self.styles[name]
            name = value(self.styles[name], "w:basedOn")

    def get(self, paragraph: Element, path: str) -> str:
        """A paragraph's own setting, or else its style's."""
        return next(filter(None, (value(e, path) for e in self._lineage(paragraph))), "")


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self.styles = styles
        self.lists = _by(root, "w:num", "w:numId")
        self.schemes = _by(root, "w:abstractNum", "w:abstractNumId")
        self.counters: dict[Element | None, dict[int, int]] = defaultdict(dict)
        """Lists that share a scheme go on counting from each other."""
        self.started: set[tuple[str, int]] = set()

    def _scheme(self, name: str) -> Element | None:
        scheme = self.schemes.get(value(self.lists.get(name), "w:abstractNumId"))
        link = value(scheme, "w:numStyleLink")
        linked = (s for s in self.schemes.values() if link and value(s, "w:styleLink") == link)
        return next(linked, scheme)

    def _setting(self, name: str, level: int, key: str) -> str:
        at = f"[@w:ilvl='{level}']"
        own = value(self.lists.get(name), f"w:lvlOverride{at}/w:lvl/w:{key}")
        return own or value(self._scheme(name), f"w:lvl{at}/w:{key}") or ""

    def _level(self, paragraph: Element, name: str) -> int:
        style = value(paragraph, "w:pPr/w:pStyle")
        tied = (n for n in range(9) if style and self._setting(name, n, "pStyle") == style)
        inherited = count(self.styles.get(paragraph, "w:pPr/w:numPr/w:ilvl"), 0)
        return min(count(value(paragraph, "w:pPr/w:numPr/w:ilvl"), next(tied, inherited)), 8)

    def next(self, paragraph: Element) -> tuple[str, int]:
        """Counts a paragraph, and gives the label that Word shows before it and its depth."""
        name = self.styles.get(paragraph, "w:pPr/w:numPr/w:numId")
        if (scheme := self._scheme(name)) is None:
            return "", 0
        level, counters = self._level(paragraph, name), self.counters[scheme]
        if self._setting(name, level, "numFmt") == "bullet":
            # "List Bullet 2" is a list of its own that only looks nested.
            nested = re.fullmatch(r"List \w+ (\d)", self.styles.get(paragraph, "w:name"))
            return BULLET, int(nested[1]) if nested else level + 1
        for outer in range(level):
            counters.setdefault(outer, count(self._setting(name, outer, "start")))
        restart = value(self.lists[name], f"w:lvlOverride[@w:ilvl='{level}']/w:startOverride")
        if level in counters and (not restart or (name, level) in self.started):
            counters[level] += 1
        else:
            counters[level] = count(restart or self._setting(name, level, "start"))
        self.started.add((name, level))
        for inner in [n for n in counters if n > level]:
            if level < count(self._setting(name, inner, "lvlRestart"), inner):
                del counters[inner]

        def number(place: re.Match[str]) -> str:
            n, is_legal = int(place[1]) - 1, is_on(self._setting(name, level, "isLgl") or None)
            return numeral(counters.get(n, 1), "" if is_legal else self._setting(name, n, "numFmt"))

        label = re.sub(r"%([1-9])", number, self._setting(name, level, "lvlText")).strip()
        return label, level + 1 if label else 0
