"""Takes bracketed asides out of a sentence, so that its grammar shows."""

import re
from typing import NamedTuple

from kgbuild.text import Text

_BRACKET = re.compile(r"[()]")


class Aside(NamedTuple):
    at: int
    """Where it stood in the text that remains."""
    text: Text


def take_asides(text: Text) -> tuple[Text, list[Aside]]:
    """An unclosed bracket is left as it is."""
    kept: list[Text] = []
    asides = []
    done = depth = opened = length = 0
    for bracket in _BRACKET.finditer(text.plain):
        if bracket[0] == "(":
            opened = opened if depth else bracket.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            kept.append(text[done:opened])
            length += opened - done
            asides.append(Aside(length, text[opened + 1 : bracket.start()]))
            done = bracket.end()
    return Text.join([*kept, text[done:]]), asides
