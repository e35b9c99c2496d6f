"""brat's standoff format: NAME.txt, and NAME.ann with offsets into it."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from kgbuild.corpus.output import write_all
from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.files import beside, read_text
from kgbuild.markup import Link, Markup, Mention
from kgbuild.read import parse

log = logging.getLogger(__name__)

_FRAGMENT = re.compile(r"[^\r\n]+")
_TERM = re.compile(r"(T\S+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
_LINK = re.compile(r"R\S+\t(\S+) \S+?:(\S+) \S+?:(\S+)\s*")
_EVENT = re.compile(r"(E\S+)\t\S+:(\S+)((?: \S+:\S+)*)\s*")
_SAME = re.compile(r"\*\t(\S+)((?: \S+){2,})\s*")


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


def _name(label: str) -> str:
    return "_".join(label.split())


def _lines(document: Document, markups: Sequence[Markup]) -> Iterator[str]:
    terms = links = 0
    for sentence, markup in zip(document.sentences, markups, strict=True):
        for number, mention in enumerate(markup.mentions, terms + 1):
            # brat has no line break inside a span, so one that is wrapped has two fragments.
            parts = list(
                _FRAGMENT.finditer(document.text, *sentence.text.span(mention.start, mention.end))
            )
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            quote = " ".join(part[0] for part in parts)
            yield f"T{number}\t{_name(mention.label)} {offsets}\t{quote}\n"
        for number, link in enumerate(markup.links, links + 1):
            source, target = terms + link.source + 1, terms + link.target + 1
            yield f"R{number}\t{_name(link.label)} Arg1:T{source} Arg2:T{target}\n"
        terms, links = terms + len(markup.mentions), links + len(markup.links)


def write_brat(document: Document, markups: Sequence[Markup], path: Path, overwrite: bool) -> None:
    contents = {
        path.with_suffix(".txt"): document.text.encode(),
        path: "".join(_lines(document, markups)).encode(),
    }
    write_all(contents, overwrite)


class _Reader:
    def __init__(self, document: Document, triggers: dict[str, str]) -> None:
        self.text, self.triggers = document.text, triggers
        self.sentences = [sentence.text for sentence in document.sentences]
        self.mentions: list[list[Mention]] = [[] for _ in self.sentences]
        self.links: list[list[Link]] = [[] for _ in self.sentences]
        self.places: dict[str, tuple[int, int]] = {}
        """Each span's sentence, and its position among that sentence's mentions."""

    def term(self, name: str, label: str, offsets: str, quote: str) -> None:
        """A discontinuous span becomes the stretch that covers it."""
        spans = [tuple(map(int, fragment.split())) for fragment in offsets.split(";")]
        if not _quotes(self.text, spans, quote):
            raise ValueError("the span does not match its text")
        start, end = min(spans)[0], max(spans)[1]
        home = bisect_right(self.sentences, start, key=lambda text: text.span()[0]) - 1
        if home < 0 or not start < end <= self.sentences[home].span()[1]:
            raise ValueError("the span is not inside one sentence")
        inside = self.sentences[home].locate(start, end)
        if inside.start == inside.stop:
            raise ValueError("the span has no visible text")
        self.places[name] = home, len(self.mentions[home])
        self.mentions[home].append(Mention(inside.start, inside.stop, label))

    def link(self, label: str, *ends: str) -> None:
        """An event stands for its trigger."""
        source, target = (self.places.get(self.triggers.get(end, end)) for end in ends)
        if not source or not target:
            raise ValueError("an end of the link is no usable span")
        if source[0] != target[0]:
            raise ValueError("the link joins two sentences")
        self.links[source[0]].append(Link(source[1], target[1], label))

    def markups(self) -> list[Markup]:
        rows = zip(self.sentences, self.mentions, self.links, strict=True)
        return [Markup(text.plain, tuple(ms), tuple(ls)).in_order() for text, ms, ls in rows]


def _links(line: str) -> list[tuple[str, ...]]:
    """The label, source and target of each link that a line states."""
    if link := _LINK.fullmatch(line):
        return [link.groups()]
    if event := _EVENT.fullmatch(line):
        arguments = (argument.rpartition(":") for argument in event[3].split())
        return [(role.rstrip("0123456789"), event[1], target) for role, _, target in arguments]
    if same := _SAME.fullmatch(line):
        return [(same[1], later, earlier) for earlier, later in pairwise(same[2].split())]
    if line.startswith(("A", "M", "N")):
        raise ValueError("attributes and normalisations are not read")
    if line.strip() and not line.startswith("#"):
        raise ValueError("not a brat line, whose fields are separated by tabs")
    return []


def _quotes(text: str, spans: Sequence[Sequence[int]], quote: str) -> bool:
    return " ".join(text[start:end] for start, end in spans).split() == quote.split()


def read_brat(path: Path) -> tuple[Document, list[Markup]]:
    """What cannot be used is skipped, with a warning that gives its line."""
    text = read_text(beside(path, ".txt"))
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
    document = parse(text, "brat.txt")
    reader = _Reader(document, {m[1]: m[2] for _, line in lines if (m := _EVENT.fullmatch(line))})

    @contextmanager
    def skipping(number: int) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            log.warning("%s:%d: skipped: %s.", path, number, error)

    for number, line in sorted(lines, key=lambda pair: not pair[1].startswith("T")):
        with skipping(number):
            if term := _TERM.fullmatch(line):
                reader.term(*term.groups())
                continue
            for link in _links(line):
                with skipping(number):
                    reader.link(*link)
    return document, reader.markups()
