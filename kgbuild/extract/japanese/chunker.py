"""Groups words into chunks."""

from collections.abc import Collection
from typing import Literal

from kgbuild.extract.japanese import endings
from kgbuild.extract.japanese.chunks import CONDITION_NOUNS, OTHERS, Chunk
from kgbuild.language import ja
from kgbuild.language.words import Word, phrase_end

PARTICLES = frozenset(ja.words("particles"))
CONJUNCTIONS = frozenset(ja.words("conjunctions"))
_CONNECTIVES = CONJUNCTIONS.union(OTHERS)
JOINTS = ja.table("joints")
_VERBALISERS = ("為る", "出来る", "致す", "下さる", "頂く", "願う")
_BANS, _BAN_NOUNS = ja.words("bans"), ja.table("ban_nouns")
_CLAUSE_NOUNS = ja.words("clause_nouns")
_THROUGHOUT = ja.words("throughout")
_LONE_ADVERBS = ja.words("lone_adverbs")
_ADVERBIAL_VERBS = ja.words("adverbial_verbs")
_ENDS = ("", "。", "!")
_CAUSATIVES = ("せる", "させる")


class _Chunker:
    def __init__(self, words: list[Word]) -> None:
        self.words, self.at = words, 0

    def pos(self, index: int, *prefixes: str) -> bool:
        return 0 <= index < len(self.words) and self.words[index].pos.startswith(prefixes)

    def text(self, index: int) -> str:
        return self.words[index].text if 0 <= index < len(self.words) else ""

    def normal(self, index: int) -> str:
        return self.words[index].normal if index < len(self.words) else ""

    def find(self, index: int, phrases: Collection[str]) -> int:
        return phrase_end(self.words, index, phrases)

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
        if word.pos.startswith("名詞-引用") and not before.pos.startswith("接頭辞"):
            return True  # 同項中「普通免許」
        stands_alone = word.text in ("以外", "又", "並び", "当該") or word.text in _BAN_NOUNS
        stands_alone |= word.text in _THROUGHOUT and self.text(index + 1) in (*_BANS, *_BAN_NOUNS)
        return spaced or stands_alone or before.text in _LONE_ADVERBS

    def compound_end(self) -> int:
        start = end = self.at
        if self.text(start) == "の" or self.text(start) in CONDITION_NOUNS:
            return start + 1
        ends_clause = start > 0 and self.words[start - 1].form.startswith(("連体形", "終止形"))
        if ends_clause and self.text(start) in _CLAUSE_NOUNS and self.pos(start + 1, "名詞"):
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
        if copula and not self.compound_particle(end):
            self.at += 1 + (self.text(end) == "で")
            chunk.part, chunk.ending = "adjective", endings.after_predicate(self.words, self.at - 1)
            if self.normal(self.at - 1) == "無い":  # でなければならない
                chunk.ending = endings.after_predicate(self.words, end)
            if "形状詞" not in words[-1].pos:
                chunk.ending.marks.add("copula")
            self.at = chunk.ending.end
            return self.joined(chunk)
        while end := self.compound_particle(self.at) or self.particle_end():
            chunk.particle += self.take(end)
        is_quality = len(words) == 1 and "形状詞可能" in words[0].pos and chunk.particle == "に"
        is_quality = is_quality and self.text(start - 1) not in ("の", "な")  # 歩行者の安全に
        is_adverb = words[-1].pos.startswith("形状詞") and chunk.particle in ("に", "")
        if is_quality or (is_adverb and (self.text(start - 1), chunk.label) != ("の", "よう")):
            chunk.part = "adverb"
        return chunk

    def action_noun(self, start: int, end: int) -> Chunk | None:
        """A noun that its ending makes a rule's action: 駐車は禁止です, 駐車禁止です, 禁煙です."""
        is_ban = end > start + 1 and self.text(end - 1) in _BANS
        banned = _BAN_NOUNS.get(self.text(end - 1))
        ending = endings.after_noun(self.words, end - is_ban, "禁止" if banned else "")
        followers: tuple[str, ...] = (
            ("。", "!") if (is_ban or banned) and ending.end == end else (*_ENDS, "が", "ので")
        )
        if ending.wording.startswith("のこと"):  # 着用のこと。, but not 次のことが
            followers = _ENDS if self.words[end - 1].pos.endswith("サ変可能") else ()
        if not ending.modality or self.text(ending.end) not in followers:
            return None
        ending.marks.add("nominal")
        chunk = Chunk(self.words[start : end - is_ban], "verb", self.take(end - is_ban), 0, ending)
        if banned:
            chunk.label = banned
            ending.marks.add("zone")
        self.at = ending.end
        return self.joined(chunk)

    def compound_particle(self, index: int) -> int:
        """The end of one such as に従って, unless its verb has an ending: に従ってください."""
        end = self.find(index, PARTICLES)
        is_verb = end and self.pos(index + 1, "動詞")
        is_main = is_verb and (
            self.normal(end) == "ます" or endings.after_predicate(self.words, index + 1).modality
        )
        return 0 if is_main else end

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
        if self.text(self.at) == "こと" and self.text(self.at + 1) in _ENDS:
            chunk.ending.marks.add("command")
            self.at += 1
        while self.pos(self.at, "助動詞") and not self.find(self.at, JOINTS):
            self.at += 1
        form = self.words[self.at - 1].form
        if self.text(self.at) == "よう" and self.text(self.at + 1) in ("な", "の"):
            self.at += 2
        elif not self.pos(self.at, "動詞"):  # The し of 高くしない is no particle.
            chunk.particle = self.take(self.find(self.at, JOINTS))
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
        if self.text(self.at) in _ENDS and chunk.particle in ("", "ね", "よ"):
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
            if chunks and (end := self.find(start, _CONNECTIVES)):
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
