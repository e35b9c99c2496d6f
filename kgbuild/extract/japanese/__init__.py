"""The grammar of Japanese rule text."""

import re
from collections.abc import Iterator

from kgbuild.annotation import Phrase, Term
from kgbuild.document import Sentence
from kgbuild.extract.draft import Draft, KindOf, Parts, Reading
from kgbuild.extract.japanese import names, taxonomy
from kgbuild.extract.japanese.arguments import announces, is_narrowed, limits
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.clauses import drafts
from kgbuild.extract.japanese.force import is_substitution
from kgbuild.extract.japanese.parse import Parse
from kgbuild.extract.japanese.quantities import quantities
from kgbuild.extract.japanese.tree import conjuncts, is_condition
from kgbuild.extract.names import Definition
from kgbuild.language import ja
from kgbuild.language.sentences import split_sentences
from kgbuild.text import Text

_OPENER = re.compile(f"(?:{'|'.join(ja.words('proviso_openers'))})、?")
_PROVISO = ("ただし", "但し")
_WAIVER = re.compile(
    f"(?:について|にあっ?て|において)?[はを]?、?(?:{'|'.join(ja.words('waivers'))})。?$"
)
_PREVIOUS_PARAGRAPH = re.compile("前項(?:本文)?の規定は、?")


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
        self.fused = taxonomy.fused_name(self.parses[0]) if sentence.marker else None
        self.quantities = [
            quantity
            for piece, header in self.pieces
            for parse in piece.walk()
            for quantity in quantities(parse, header)
        ]

    def term(self, start: int, end: int) -> Term | None:
        """The term that a model's mention stands for: whole words, in dictionary form."""
        for parse in self.parses:
            if (first := parse.chunk_at(start)) and (term := parse.mention(first, end)):
                return None if first is self.fused else term
        is_value = any(q.start < end and start < q.end for q in self.quantities)
        return Term(start, end, self.sentence.text.between(start, end)) if is_value else None

    def nouns(self) -> Iterator[Term]:
        for parse in self.parses:
            nouns = (c for c in parse.chunks if c.part == "noun" and c is not self.fused)
            yield from filter(None, map(parse.bare, nouns))

    def definitions(self) -> Iterator[Definition]:
        return names.definitions(self.sentence.text, self.parses)

    def read(self) -> Reading:
        text = self.sentence.text
        reading = Reading(phrase=Phrase(*text.span(), text.plain.removesuffix("。")))
        reading.quantities = self.quantities
        if is_substitution(self.sentence, self.parses[0]):
            reading.substitutes = True
            return reading
        for piece, _ in self.pieces:
            for parse in piece.walk():
                reading.subclasses += taxonomy.subclasses(parse)
                # Only a whole sentence can take its modality from a lead-in.
                whole = parse is piece and not self.sentence.cells
                reading.drafts += [draft for draft in drafts(parse) if draft.modality or whole]
        if self.sentence.cells:  # A row's first cell says when the rules in its others hold.
            first = self.sentence.cells[0]
            case = Phrase(*text.span(first.start, first.end), text.plain[first.start : first.end])
            for draft in reading.drafts:
                draft.parts.conditions += [case] * (case.end <= draft.action.start)
        elif self.pieces[0][0].chunks:
            self._read_function(self.pieces[0][0], reading)
        return reading

    def _read_function(self, parse: Parse, reading: Reading) -> None:
        """What the sentence does for its neighbours."""
        text, root = parse.text.plain, parse.chunks[-1]
        reading.is_lead_in = announces(root) or text.endswith(":")
        if "command" in root.ending.marks and text.endswith("。"):
            reading.default = "obligation"
        reading.is_case = is_condition(root) and not root.particle
        reading.needs_all = any(word in text for word in ja.words("all_of"))
        reading.continues = text.startswith((*_PROVISO, *ja.words("continuers")))
        reading.lists_kinds_of = taxonomy.lists_kinds_of(parse)
        if root.part == "noun" and not reading.is_case:
            reading.nouns = list(_nouns(parse, root))
            reading.acts = [Draft(t, None, False, parts) for ts, parts in reading.nouns for t in ts]
        self._read_bans(parse, reading)
        opener, paragraph = _OPENER.match(text), _PREVIOUS_PARAGRAPH.match(text)
        start = found.end() if (found := opener or paragraph) else 0
        if (waiver := _WAIVER.search(text)) and start < waiver.start():
            # A statute's 〜の規定は…適用しない may mean any article, so only 前項 counts.
            if opener or paragraph or ("規定" not in text and not self.sentence.marker):
                reading.drafts.clear()
                reading.waives = parse.phrase(start, waiver.start())
                reading.waives_paragraph = bool(paragraph)
        elif text.startswith(_PROVISO) or (opener and _relaxes(reading)):
            reading.waives = parse.phrase(start, len(text.removesuffix("。")))

    def _read_bans(self, parse: Parse, reading: Reading) -> None:
        """A title such as 禁止事項 is a lead-in, whether a heading or a line of its own."""
        if _is_ban_title(parse.text.plain):
            nothing = Term(*parse.text.span(), "")
            reading.drafts, reading.is_lead_in = (
                [Draft(nothing, "prohibition", False, Parts(), "action", True)],
                True,
            )
        elif self.sentence.marker and any(map(_is_ban_title, self.sentence.section[-1:])):
            reading.default = "prohibition"
            reading.drafts += reading.acts


def _is_ban_title(text: str) -> bool:
    return text.rstrip(")】:").endswith(ja.words("ban_titles"))


def _nouns(parse: Parse, root: Chunk) -> Iterator[tuple[list[Term], Parts]]:
    """Each noun of a list item, with what limits that noun alone."""
    for member in conjuncts(root):
        terms, whole = parse.own_terms(member), parse.phrase(member.own_start, member.end)
        parts = limits(parse, member.own_start, len(parse.text) if member is root else member.stop)
        modifiers = [child for child in member.children if not child.is_conjunct]
        is_spelled = [term.label for term in terms] == [whole.text]
        if not is_spelled and (not terms or any(is_narrowed(m, terms) for m in modifiers)):
            parts.conditions.append(whole)
        yield terms, parts


def _relaxes(reading: Reading) -> bool:
    return any(draft.modality in ("permission", "exemption") for draft in reading.drafts)
