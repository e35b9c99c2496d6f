"""Groups words into chunks (文節): a content word or compound with what follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from kgbuild.extract.japanese import endings
from kgbuild.extract.japanese.endings import Ending
from kgbuild.language import ja
from kgbuild.language.words import Word

PARTICLES = ja.words("particles")
CONJUNCTIONS = ja.words("conjunctions")
OTHERS = ("その他の", "その他", "そのほかの")
CONDITION_NOUNS = ja.words("condition_nouns")
JOINTS = ja.table("joints")
_VERBALISERS = ("為る", "出来る", "致す", "下さる", "頂く", "願う")
_BANS = ja.words("bans")
_LONE_ADVERBS = ja.words("lone_adverbs")
_ADVERBIAL_VERBS = ja.words("adverbial_verbs")
_CAUSATIVES = ("せる", "させる")


@dataclass(eq=False)
class Chunk:
    words: Sequence[Word]
    """The content words."""
    part: Literal["noun", "verb", "adjective", "adverb", "determiner"]
    label: str
    """Their dictionary form."""
    stop: int
    """The offset where its particles end."""
    ending: Ending = field(default_factory=lambda: Ending(0))
    particle: str = ""
    joint: str = ""
    """How a predicate joins what follows: a key of `[joints]`, `modifier`, `quote` or `final`."""
    conjunction: str = ""
    comma: bool = False
    kind: str = ""
    """A noun's top class, where it is known."""
    head: "Chunk | None" = None
    is_conjunct: bool = False
    """Whether it stands beside its head, as A does in AやB, and does not modify it."""
    children: list["Chunk"] = field(default_factory=list)
    first: int = 0
    """The offset where it starts with all that depends on it."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def own_start(self) -> int:
        """Where it starts with its modifiers, but without the nouns that stand beside it."""
        return next((child.first for child in self.children if not child.is_conjunct), self.start)

    @property
    def is_predicate(self) -> bool:
        return self.part in ("verb", "adjective")

    @property
    def is_numeric(self) -> bool:
        return any(word.pos.startswith("名詞-数詞") for word in self.words)

    @property
    def case(self) -> str:
        """The particle without など, だけ and the like."""
        particle = self.particle
        for word in ("など", "等", "だけ", "のみ"):
            particle = particle.removeprefix(word)
        return particle


class _Chunker:
    def __init__(self, words: list[Word]) -> None:
        self.words, self.at = words, 0

    def pos(self, index: int, *prefixes: str) -> bool:
        return 0 <= index < len(self.words) and self.words[index].pos.startswith(prefixes)

    def text(self, index: int) -> str:
        return self.words[index].text if 0 <= index < len(self.words) else ""

    def normal(self, index: int) -> str:
        return self.words[index].normal if index < len(self.words) else ""

    def find(self, index: int, phrases: Sequence[str] | dict[str, str]) -> int:
        """The end of the longest of `phrases` that starts at `index`, or 0."""
        found, text = 0, ""
        for end, word in enumerate(self.words[index : index + 5], index + 1):
            text += word.text
            found = end if text in phrases else found
        return found

    def take(self, end: int) -> str:
        taken, self.at = self.words[self.at : end], max(end, self.at)
        return "".join(word.text for word in taken)

    def is_nominal(self, index: int, start: int) -> bool:
        if self.pos(
            index, "名詞", "代名詞", "接頭辞", "接尾辞-名詞", "接尾辞-形状詞", "形状詞", "記号"
        ):
            return True
        if self.text(index) == "一方":  # no conjunction in 一方通行
            return self.pos(index + 1, "名詞")
        if self.pos(index, "動詞") and self.words[index].form == "連用形-一般":
            # A verb's stem is a noun in はみ出し方 and 追い越しを.
            after = (
                index
                + 1
                + (self.pos(index + 1, "動詞") and self.words[index + 1].form == "連用形-一般")
            )
            return self.normal(after - 1) not in _VERBALISERS and (
                self.pos(after, "接尾辞-名詞")
                or self.text(after) in ("を", "の", "や", "が", "に", "は", "も")
            )
        inner = index > start and self.pos(index + 1, "名詞")
        if self.text(index) == "・":
            return inner and (
                self.pos(index + 1, "名詞-数詞") or "ァ" <= self.text(index + 1) <= "ヿ"
            )
        return (inner and self.text(index) in "~〜-/.:") or self.text(index) in ("%", "°")

    def breaks(self, index: int) -> bool:
        """Whether a compound ends before this word."""
        before, word = self.words[index - 1 : index + 1]
        spaced = before.end < word.start and not (before.text.isascii() or word.text.isascii())
        return spaced or word.text in ("以外", "又", "並び", "当該") or before.text in _LONE_ADVERBS

    def compound_end(self) -> int:
        start = end = self.at
        if self.text(start) == "の" or self.text(start) in CONDITION_NOUNS:
            return start + 1
        while end == start or (self.is_nominal(end, start) and not self.breaks(end)):
            end += 1
        # An adverbial noun stands apart from the verb or noun after it: 毎日点検する, 夜間道路を.
        is_verb = self.normal(end) in _VERBALISERS
        for index in reversed(range(start, end - 1)):
            word = self.words[index]
            loose = word.pos.endswith(("副詞可能", "助数詞可能", "助数詞")) or self.pos(
                index, "形状詞"
            )
            loose = loose or word.text in ("以上", "以下")
            if is_verb and loose and word.text != "一時" and not self.pos(index + 1, "接尾辞"):
                return index + 1
        return end

    def noun(self) -> Chunk:
        start, end = self.at, self.compound_end()
        if self.normal(end) in _VERBALISERS and not self.pos(end - 1, "接頭辞"):
            return self.predicate(start, end)
        if self.pos(end - 1, "接頭辞") and self.pos(end, "動詞"):
            self.at = end
            return self.verb()
        if action := self.action_noun(start, end):
            return action
        words = self.words[start:end]
        chunk = Chunk(words, "noun", self.take(end), 0)
        copula = self.normal(end) in ("だ", "です") and self.text(end) not in ("で", "に")
        copula = copula or (self.text(end) == "で" and self.normal(end + 1) in ("有る", "無い"))
        if copula and not self.find(end, PARTICLES):
            self.at += 1 + (self.text(end) == "で")
            chunk.part, chunk.ending = "adjective", endings.after_predicate(self.words, self.at - 1)
            if self.normal(self.at - 1) == "無い":  # でなければならない
                chunk.ending = endings.after_predicate(self.words, end)
            self.at = chunk.ending.end
            return self.joined(chunk)
        while end := self.find(self.at, PARTICLES) or self.particle_end():
            chunk.particle += self.take(end)
        is_quality = len(words) == 1 and "形状詞可能" in words[0].pos and chunk.particle == "に"
        if is_quality or (words[-1].pos.startswith("形状詞") and chunk.particle in ("に", "")):
            chunk.part = "adverb"
        return chunk

    def action_noun(self, start: int, end: int) -> Chunk | None:
        """A noun that its ending makes a rule's action: 駐車は禁止です, 駐車禁止です."""
        is_ban = end > start + 1 and self.text(end - 1) in _BANS
        ending = endings.after_noun(self.words, end - is_ban)
        followers = ("。",) if is_ban and ending.end == end else ("", "。", "が", "ので")
        if not ending.modality or self.text(ending.end) not in followers:
            return None
        ending.marks.add("nominal")
        chunk = Chunk(self.words[start : end - is_ban], "verb", self.take(end - is_ban), 0, ending)
        self.at = ending.end
        return self.joined(chunk)

    def particle_end(self) -> int:
        plain = self.pos(self.at, "助詞") or self.text(self.at) in ("で", "に", "・")
        return self.at + 1 if plain and not self.find(self.at, CONJUNCTIONS) else 0

    def verb(self) -> Chunk:
        start = last = self.at
        while self.words[last].form.startswith(("連用形-一般", "語幹")) and (
            self.pos(last + 1, "接尾辞-形容詞", "接尾辞-動詞")
            or (
                self.pos(last + 1, "動詞")
                and self.normal(last) != "為る"
                and self.pos(last, "動詞")
            )
        ):
            last += 1
        return self.predicate(start, last)

    def predicate(self, start: int, last: int) -> Chunk:
        """`words[last]` is the word that inflects."""
        last += self.normal(last + 1) in _CAUSATIVES or self.pos(last + 1, "接尾辞-形容詞")
        words = self.words[start : last + 1]
        stem = words[1:] if words[0].normal == "御" and len(words) > 2 else words
        label = "".join(word.text for word in stem[:-1])
        if not label or words[-1].normal not in _VERBALISERS:
            label += words[-1].lemma
        elif stem[-2].pos.startswith("動詞"):  # お使いください
            label = label.removesuffix(stem[-2].text) + stem[-2].lemma
        elif len(label) == 1:
            label += "する"
        if words[-1].normal in _VERBALISERS and len(words) > 1:
            words = words[:-1]
        is_verb = not self.pos(last, "形容詞", "接尾辞-形容詞")
        ending = endings.after_predicate(self.words, last)
        self.at = ending.end
        return self.joined(Chunk(words, "verb" if is_verb else "adjective", label, 0, ending))

    def joined(self, chunk: Chunk) -> Chunk:
        """Reads how a predicate joins the rest of the sentence."""
        if self.text(self.at) == "こと" and self.text(self.at + 1) in ("", "。"):
            chunk.ending.marks.add("command")
            self.at += 1
        while self.pos(self.at, "助動詞") and not self.find(self.at, JOINTS):
            self.at += 1
        form = self.words[self.at - 1].form
        if self.text(self.at + 1) not in ("な", "の") or self.pos(self.at, "助詞"):
            chunk.particle = self.take(self.find(self.at, JOINTS))
        elif self.text(self.at) == "よう":  # するような
            self.at += 2
        joint = (
            None
            if chunk.particle == "か" and self.pos(self.at, "助詞")
            else JOINTS.get(chunk.particle)
        )
        while self.pos(self.at, "助詞") and not self.pos(self.at, "助詞-準体"):
            if self.find(self.at, CONJUNCTIONS):
                break
            if self.pos(self.at, "助詞-接続") and self.text(self.at) == "と":
                joint = "condition"
            chunk.particle += self.take(self.find(self.at, PARTICLES) or self.at + 1)
        if self.text(self.at) in ("", "。") and chunk.particle in ("", "ね", "よ"):
            chunk.joint = "final"
        elif chunk.particle.endswith("の"):
            chunk.joint = "modifier"
        elif chunk.ending.negated and chunk.particle in ("に", "で"):
            chunk.joint = "manner"
        elif (
            chunk.particle == "か"
            and self.text(self.at) != "、"
            and not self.find(self.at, CONJUNCTIONS)
        ):
            chunk.joint = "quote"  # 来ないか確かめる
        elif chunk.particle:
            chunk.joint = joint or "quote"
        elif form.startswith("連用") or self.text(self.at - 1) == "ず":
            chunk.joint = "and"
        else:
            chunk.joint = "modifier"
        return chunk

    def chunks(self) -> list[Chunk]:
        chunks: list[Chunk] = []
        while self.at < len(self.words):
            start, word = self.at, self.words[self.at]
            if chunks and (end := self.find(start, CONJUNCTIONS + OTHERS)):
                chunks[-1].conjunction = self.take(end)
                if chunks[-1].conjunction == "かつ" and chunks[-1].part == "noun":  # 安全かつ円滑に
                    chunks[-1].part = "adverb"
                self.at += self.text(end) == "、"
                continue
            if self.pos(start, "補助記号", "助詞", "助動詞") and not self.pos(start, "助詞-準体"):
                if chunks and word.text in "、,":
                    chunks[-1].comma = True
                self.at += 1
                continue
            if self.is_nominal(start, start) or word.text == "の":
                chunk = self.noun()
            elif self.pos(start, "動詞", "形容詞"):
                chunk = self.verb()
            else:
                part: Literal["determiner", "adverb"] = (
                    "determiner" if self.pos(start, "連体詞") else "adverb"
                )
                chunk = Chunk([word], part, self.take(start + 1), 0)
                chunk.particle = self.take(self.particle_end())
            is_bare = not chunks or chunks[-1].case not in ("を", "に", "へ")
            if is_bare and chunk.label in _ADVERBIAL_VERBS and chunk.joint == "then":
                chunk.part, chunk.joint = "adverb", ""
            chunk.first, chunk.stop = chunk.start, self.words[self.at - 1].end
            chunks.append(chunk)
        return chunks


def split_chunks(words: list[Word]) -> list[Chunk]:
    return _Chunker(words).chunks()
