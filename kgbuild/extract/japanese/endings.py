"""Reads the string of auxiliaries after a verb: 妨げ + ない + ようにする + なければならない."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import cast, get_args

from kgbuild.annotation import Modality
from kgbuild.language import ja
from kgbuild.language.words import Word, phrase_end, split_words

_LONGEST = 14
_FILLERS = ja.words("fillers")
_SOUND_CHANGES = {"だり": "たり", "ちゃ": "ては", "じゃ": "では", "いい": "良い"}
_PASSIVE = ("れる", "られる")


@dataclass
class Ending:
    end: int
    """The position of the first word after it."""
    modality: Modality | None = None
    """As its last part states it: ないようにしましょう is a negated recommendation."""
    negated: bool = False
    marks: set[str] = field(default_factory=set)
    """The keys in `ja.toml` of all its parts."""
    wording: str = ""


def _is_potential(word: Word) -> bool:
    """通れる, whose standard form is 通る."""
    return word.lemma[-2:-1] in tuple("えけげせてねべめれ") and word.normal[-2:-1] not in tuple(
        "えけげせてねべめれ"
    )


def _inflection(word: Word) -> str:
    """What a verb's own form adds to its meaning."""
    able = word.normal == "出来る" or _is_potential(word)
    return "出来る" * able + "う" * word.form.startswith("意志")


def _token(word: Word) -> str:
    """A word without politeness, inflection or spelling."""
    if word.normal == "ます":
        return "う" * word.form.startswith("意志")
    if word.normal in _PASSIVE:
        return "れる"
    if word.normal in ("ず", "ない", "無い"):
        return "ない"
    if word.normal == "です" or (word.normal == "だ" and word.text not in ("に", "で", "な")):
        return "" if not word.form.startswith("仮定") else word.text
    if word.pos.startswith("助詞-接続") and word.text == "で":
        return "て"
    if word.pos.startswith("動詞"):
        return word.normal.removesuffix("出来る") + _inflection(word)
    if word.pos.startswith("助詞") or word.normal == "だ" or word.text in ("たら", "だら"):
        return _SOUND_CHANGES.get(word.text, word.text)
    return _SOUND_CHANGES.get(word.text, word.normal)


@cache
def _entries(name: str) -> dict[str, str]:
    entries = {}
    for example, meaning in ja.table(name).items():
        # Sudachi needs a verb's stem before する to read it as a verb.
        _, *words = split_words("点検" * (name == "endings") + example, longest=True)
        entries["".join(map(_token, words)).removeprefix("為る")] = meaning
    return entries


@cache
def _beginnings(name: str) -> set[str]:
    return {entry[:end] for entry in _entries(name) for end in range(len(entry) + 1)}


def _matches(
    words: Sequence[Word], start: int, prefix: str, name: str
) -> Iterator[tuple[int, str]]:
    """The entries that begin at `start`, shortest first, each with its end."""
    entries = _entries(name)
    if prefix in entries:
        yield start, entries[prefix]
    end = start
    while end < min(len(words), start + _LONGEST):
        while prefix.endswith(("は", "を")) and (after := phrase_end(words, end, _FILLERS)):
            end = after
        if end == len(words):
            return
        word, end = words[end], end + 1
        prefix = (prefix + _token(word)).replace("有るない", "ない")  # ありません
        if prefix in entries:
            yield end, entries[prefix]
        elif prefix.removesuffix("有る") not in _beginnings(name):
            return


def _add(ending: Ending, meaning: str) -> None:
    if meaning in get_args(Modality):
        ending.modality = cast(Modality, meaning)
    elif meaning == "formula":
        ending.modality = ending.modality or "obligation"
    elif meaning in ("negation", "avoidance"):
        ending.negated = not ending.negated
    elif meaning in ("neutral", "effort") and ending.modality == "permission":
        ending.modality = None  # In できるようにする, できる is an ability.
    ending.marks.add(meaning)


def _read(words: Sequence[Word], start: int, prefix: str, name: str) -> Ending:
    ending, plain = Ending(start), Ending(start)
    while True:
        if matches := list(_matches(words, ending.end, prefix, name)):
            end, meaning = matches[-1]
            if meaning in get_args(Modality):
                if ending.modality:  # In ことを禁止することができる, 禁止 is the action.
                    ending = plain
                    break
                plain = replace(ending, marks=set(ending.marks))
            ending.end = end
            _add(ending, meaning)
        elif name == "endings" and ending.end < len(words) and not _token(words[ending.end]):
            ending.end += 1
        else:
            break
        prefix, name = "", "endings"
    ending.wording = "".join(word.text for word in words[start : ending.end])
    return ending


def after_predicate(words: Sequence[Word], last: int) -> Ending:
    """The ending of the verb or adjective at `words[last]`."""
    word = words[last]
    if word.normal == "下さる":
        return Ending(_read(words, last + 1, "", "endings").end, "recommendation")
    inflection = _inflection(word) if word.pos.startswith("動詞") else ""
    ending = _read(words, last + 1, inflection, "endings")
    if word.form.startswith("命令") and ending.end == last + 1:
        ending.modality = "obligation"
    return ending


def after_noun(words: Sequence[Word], start: int, implied: str = "") -> Ending:
    """The ending that makes a rule of an action noun: 駐車 + は禁止です."""
    return _read(words, start, implied, "noun_endings")
