"""brat's standoff format: NAME.txt, and NAME.ann with offsets into it."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text, replacing
from kgbuild.markup import Link, Markup, Mention
from kgbuild.read import parse

log = logging.getLogger(__name__)

_FRAGMENT = re.compile(r"[^\r\n]+")
_TERM = re.compile(r"(T\S+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
_LINK = re.compile(r"R\S+\t(\S+) \S+?:(\S+) \S+?:(\S+)\s*")


def targets(sources: Mapping[Path, Path], folder: Path) -> dict[Path, Path]:
    """The `.ann` file in `folder` for each source, given its relative name."""
    taken: dict[Path, Path] = {}
    for source, relative in sources.items():
        target = (folder / relative).with_suffix(".ann")
        if (other := taken.setdefault(target, source)) != source:
            raise KgbuildError(
                f"{other} and {source} would both be written to {target}. Extract them apart."
            )
    return {source: target for target, source in taken.items()}


def _lines(document: Document, markups: Sequence[Markup]) -> Iterator[str]:
    terms = links = 0
    for sentence, markup in zip(document.sentences, markups, strict=True):
        for number, mention in enumerate(markup.mentions, terms + 1):
            # brat has no line break inside a span, so one that is wrapped has two fragments.
            parts = list(
                _FRAGMENT.finditer(document.text, *sentence.text.span(mention.start, mention.end))
            )
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            yield f"T{number}\t{mention.label} {offsets}\t{' '.join(part[0] for part in parts)}\n"
        for number, link in enumerate(markup.links, links + 1):
            source, target = terms + link.source + 1, terms + link.target + 1
            yield f"R{number}\t{link.label} Arg1:T{source} Arg2:T{target}\n"
        terms, links = terms + len(markup.mentions), links + len(markup.links)


def write_brat(document: Document, markups: Sequence[Markup], path: Path, overwrite: bool) -> None:
    contents = {
        path.with_suffix(".txt"): document.text.encode(),
        path: "".join(_lines(document, markups)).encode(),
    }
    for target, content in contents.items():
        if not overwrite and target.is_file() and target.read_bytes() != content:
            raise KgbuildError(
                f"{target}: exists with other content, which may be your own corrections. "
                "Choose another folder, or replace it with --overwrite."
            )
    for target, content in contents.items():
        with replacing(target) as file:
            file.write(content)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences = [sentence.text for sentence in parse(text, "brat.txt").sentences]
        self.mentions: list[dict[str, Mention]] = [{} for _ in self.sentences]
        self.links: list[list[tuple[str, str, str]]] = [[] for _ in self.sentences]
        self.homes: dict[str, int] = {}

    def term(self, name: str, label: str, offsets: str, quote: str) -> None:
        """A discontinuous span becomes the stretch that covers it."""
        spans = [tuple(map(int, fragment.split())) for fragment in offsets.split(";")]
        if not _quotes(self.text, spans, quote):
            raise ValueError("the span does not match its text")
        start, end = min(spans)[0], max(spans)[1]
        home = bisect_right(self.sentences, start, key=lambda text: text.span()[0]) - 1
        if home < 0 or not start < end <= self.sentences[home].span()[1]:
            raise ValueError("the span is not inside one sentence")
        starts = self.sentences[home].starts
        if not (inside := range(bisect_left(starts, start), bisect_left(starts, end))):
            raise ValueError("the span has no visible text")
        self.mentions[home][name] = Mention(inside.start, inside.stop, label)
        self.homes[name] = home

    def link(self, label: str, source: str, target: str) -> None:
        if source not in self.homes or self.homes[source] != self.homes.get(target):
            raise ValueError("the link does not join two usable spans of one sentence")
        self.links[self.homes[source]].append((source, target, label))

    def markups(self) -> Iterator[Markup]:
        for text, mentions, links in zip(self.sentences, self.mentions, self.links, strict=True):
            order = sorted(mentions, key=lambda name: mentions[name].start)
            joined = (Link(order.index(a), order.index(b), label) for a, b, label in links)
            yield Markup(text.plain, tuple(mentions[name] for name in order), tuple(joined))


def _quotes(text: str, spans: Sequence[Sequence[int]], quote: str) -> bool:
    return " ".join(text[start:end] for start, end in spans).split() == quote.split()


def read_brat(path: Path) -> list[Markup]:
    """What cannot be used is skipped, with a warning that gives its line."""
    text = read_text(path.with_suffix(".txt"))
    lines = list(enumerate(re.split(r"\r?\n", read_text(path, may_be_empty=True)), 1))
    # A checkout on Windows changes the text's line ends, and not the offsets.
    last = max(
        (m for _, line in lines if (m := _TERM.fullmatch(line))),
        key=lambda m: int(m[3].split()[0]),
        default=None,
    )
    if last and not _quotes(
        text, [tuple(map(int, f.split())) for f in last[3].split(";")], last[4]
    ):
        text = text.replace("\r\n", "\n")
    reader = _Reader(text)
    for number, line in sorted(lines, key=lambda pair: not pair[1].startswith("T")):
        try:
            if term := _TERM.fullmatch(line):
                reader.term(*term.groups())
            elif link := _LINK.fullmatch(line):
                reader.link(*link.groups())
            elif line.strip() and not line.startswith("#"):
                raise ValueError("only spans (T) and links (R) are read")
        except ValueError as error:
            log.warning("%s:%d: skipped: %s.", path, number, error)
    return list(reader.markups())
