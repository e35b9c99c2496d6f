"""The grammar of Japanese rule text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kgbuild.annotation import Phrase, Term
from kgbuild.document import Sentence
from kgbuild.extract.draft import Reading
from kgbuild.extract.japanese import taxonomy
from kgbuild.extract.japanese.arguments import announces, limits
from kgbuild.extract.japanese.clauses import drafts
from kgbuild.extract.japanese.parse import KindOf, Parse
from kgbuild.extract.japanese.quantities import quantities
from kgbuild.extract.japanese.tree import is_condition
from kgbuild.language import ja
from kgbuild.language.sentences import split_sentences
from kgbuild.text import Text

_OPENER = re.compile(f"(?:{'|'.join(ja.words('proviso_openers'))})、?")
_PROVISO = ("ただし", "但し")
_WAIVER = re.compile(f"(?:について|にあっ?て|において)?[はを]?、?(?:{'|'.join(ja.words('waivers'))})。?$")
_PREVIOUS_PARAGRAPH = re.compile("前項(?:本文)?の規定は、?")
_NAME = re.compile("以下[^「」()。]{0,60}「([^「」]+)」(?:と総称する|という|といいます)")


def _pieces(sentence: Sentence) -> Iterator[tuple[Text, str]]:
    """The stretches to parse, each with its column's header."""
    if not sentence.cells:
        yield sentence.text, ""
    for cell in sentence.cells:
        for text in split_sentences(sentence.text[cell.start : cell.end]):
            yield text, cell.header


class Japanese:
    """One sentence, parsed."""

    def __init__(self, sentence: Sentence, kind_of: KindOf) -> None:
        self.sentence = sentence
        self.pieces = [(Parse.of(text, kind_of), header) for text, header in _pieces(sentence)]
        self.parses = [parse for piece, _ in self.pieces for parse in piece.walk()]

    def term(self, start: int, end: int) -> Term | None:
        """The term that a model's mention stands for: whole words, in dictionary form."""
        for parse in self.parses:
            if first := parse.chunk_at(start):
                return parse.mention(first, end)
        return None

    def read(self) -> Reading:
        text = self.sentence.text
        reading = Reading(phrase=Phrase(*text.span(), text.plain.removesuffix("。")))
        reading.names = _NAME.findall(text.plain)
        for piece, header in self.pieces:
            for parse in piece.walk():
                found = list(quantities(parse, header))
                if header and (column := self._column(header, parse)):
                    found = [replace(q, measures=q.measures or column) for q in found]
                reading.quantities += found
                reading.subclasses += taxonomy.subclasses(parse)
                # Only a whole sentence can take its modality from a lead-in.
                whole = parse is piece and not self.sentence.cells
                reading.drafts += [draft for draft in drafts(parse) if draft.modality or whole]
        if not self.sentence.cells and self.pieces[0][0].chunks:
            self._read_function(self.pieces[0][0], reading)
        return reading

    @staticmethod
    def _column(header: str, parse: Parse) -> Term | None:
        name = header.split("(")[0].strip()
        return Term(*parse.text.span(), name) if name and parse.text else None

    def _read_function(self, parse: Parse, reading: Reading) -> None:
        """What the sentence does for its neighbours."""
        text, root = parse.text.plain, parse.chunks[-1]
        reading.is_lead_in = announces(root) or text.endswith(":")
        reading.is_command = "command" in root.ending.marks and text.endswith("。")
        reading.is_case = is_condition(root) and not root.particle
        reading.is_limited = bool(limits(parse, 0, len(text)).exceptions)
        reading.continues = text.startswith((*_PROVISO, *ja.words("continuers")))
        reading.lists_kinds_of = taxonomy.lists_kinds_of(parse)
        if root.part == "noun" and not reading.is_case:
            reading.terms = parse.terms(root)
        opener, paragraph = _OPENER.match(text), _PREVIOUS_PARAGRAPH.match(text)
        start = (opener or paragraph or re.match("", text)).end()
        if (waiver := _WAIVER.search(text)) and start < waiver.start():
            # A statute's 〜の規定は…適用しない may mean any article, so only 前項 counts.
            if opener or paragraph or "規定" not in text:
                reading.drafts.clear()
                reading.waives = [parse.phrase(start, waiver.start())]
                reading.waives_paragraph = bool(paragraph)
        elif text.startswith(_PROVISO) or (opener and _relaxes(reading)):
            reading.waives = [parse.phrase(start, len(text.removesuffix("。")))]


def _relaxes(reading: Reading) -> bool:
    return any(draft.modality in ("permission", "exemption") for draft in reading.drafts)
