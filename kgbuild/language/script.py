"""Characters: which language they write, and their normal forms."""

import re
import unicodedata

from kgbuild.text import Text

JAPANESE = "々〆ぁ-ヿ㐀-鿿\U00020000-\U0003ffff"
"""The body of a character class."""

# PDFs use these radicals for kanji. NFKC leaves them alone, or gives an old form: 戶 for 戸.
_RADICALS = str.maketrans(
    "⺎⺒⺓⺝⺞⺠⺩⺮⺶⻁⻄⻆⻊⻑⻗⻘⻝⻡⻣⻤⻨⻩⻫⻭⻯⻲⼾⾭⿈⿊",
    "兀巳幺月歹民王竹羊虎西角足長雨青食首骨鬼麦黄斉歯竜亀戸青黄黒",
)
_MARKS = "\u0300-\u036f\u3099\u309aﾞﾟ"
_UNUSUAL = re.compile(f"[^\\s][{_MARKS}]+|[^ -~、。ぁ-ゖァ-ー一-鿿\\n]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_WRAP = re.compile(f"(?<=[{JAPANESE}、。「」])\\n|\\n(?=[{JAPANESE}、。「」])")
_SPACE = re.compile(r"[\s\x00-\x1f]+")
_COMMA = re.compile(f"(?<=[{JAPANESE}]), ?|(?<=[)」]),(?=[{JAPANESE}])")
_STOP = re.compile(f"(?<=[{JAPANESE}])\\.(?![0-9A-Za-z.])")
_JAPANESE = re.compile(f"[{JAPANESE}]")


def language_of(text: str) -> str:
    return "ja" if _JAPANESE.search(text) else "en"


def standard(characters: str) -> str:
    return unicodedata.normalize("NFKC", characters.translate(_RADICALS))


def normalise(text: Text) -> Text:
    """The text as models see it: NFKC, on one line, with Japanese commas and full stops."""
    text = text.replace(_INVISIBLE).replace(_UNUSUAL, standard)
    return (
        text.replace(_WRAP).replace(_SPACE, " ").replace(_COMMA, "、").replace(_STOP, "。").strip()
    )


def plain(text: str) -> str:
    return normalise(Text.of(text)).plain
