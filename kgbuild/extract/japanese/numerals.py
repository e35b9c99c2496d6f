"""The value of a numeral. Sudachi will not do: by itself, it reads 四十九 as a name."""

import re
from decimal import Decimal

_DIGITS = str.maketrans("〇一二三四五六七八九・", "0123456789.", ",")
_SMALL, _LARGE = {"十": 10, "百": 100, "千": 1000}, {"万": 10**4, "億": 10**8}
_PLACE = r"(\d+(?:\.\d+)?)?"
_GROUP = re.compile(f"(?:{_PLACE}(千))?(?:{_PLACE}(百))?(?:{_PLACE}(十))?{_PLACE}()")
_WHOLE = re.compile("(?:([^万億]+)(億))?(?:([^万億]+)(万))?([^万億]+)?()")


def number_value(numeral: str) -> float | None:
    """Reads 四十九, 二〇, 三・五, 1,000 and 1万5千. None if it is no number."""
    if not (whole := _WHOLE.fullmatch(numeral.translate(_DIGITS))):
        return None
    total = Decimal(0)
    for text, large in zip(whole.groups()[::2], whole.groups()[1::2], strict=True):
        if not (group := _GROUP.fullmatch(text or "")):
            return None
        for digits, small in zip(group.groups()[::2], group.groups()[1::2], strict=True):
            if digits or small:
                total += Decimal(digits or 1) * _SMALL.get(small, 1) * _LARGE.get(large, 1)
    return float(total)
