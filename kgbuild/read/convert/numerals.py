"""Writes a list item's number, in the styles that Word names."""

from string import ascii_lowercase

_DIGITS = "〇一二三四五六七八九"
_AIUEO = (
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
)
_IROHA = (
    "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
    "ウヰノオクヤマケフコエテアサキユメミシヱヒモセスン"
)
_ALPHABETS = {
    "aiueo": _AIUEO,
    "aiueoFullWidth": _AIUEO,
    "iroha": _IROHA,
    "irohaFullWidth": _IROHA,
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_ROMAN = {100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def _roman(number: int) -> str:
    value = next((value for value in _ROMAN if value <= number), 0)
    return _ROMAN[value] + _roman(number - value) if value else ""


def _kanji(number: int) -> str:
    places = zip(map(int, f"{number:04}"), ("千", "百", "十", ""), strict=True)
    return "".join(_DIGITS[n] * (n > 1 or not unit) + unit for n, unit in places if n)


def numeral(number: int, style: str) -> str:
    """In digits, if the style is unknown or does not go that far."""
    if style == "none":
        return ""
    if 0 < number <= len(_ALPHABETS.get(style, "")):
        return _ALPHABETS[style][number - 1]
    if 0 < number < 400 and style.endswith("Roman"):
        return _roman(number).upper() if style == "upperRoman" else _roman(number)
    if 0 < number < 10_000 and style.endswith(("Counting", "CountingThousand")):
        return _kanji(number)
    if style == "ideographDigital":
        return "".join(_DIGITS[int(digit)] for digit in str(number))
    if style.startswith("decimalFullWidth"):
        return "".join(chr(ord("０") + int(digit)) for digit in str(number))
    return f"{number:02}" if style == "decimalZero" else str(number)
