"""Text that remembers where each of its characters came from."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Text:
    """`plain[i]` stands for `source[starts[i]:ends[i]]`, whatever was cut or replaced."""

    plain: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, source: str, offset: int = 0) -> Text:
        end = offset + len(source)
        return cls(source, range(offset, end), range(offset + 1, end + 1))

    @classmethod
    def join(cls, parts: Iterable[Text], separator: str = "") -> Text:
        """Each separator stands for the source between its two neighbours."""
        plain: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for part in filter(None, parts):
            if plain:
                plain.append(separator)
                starts += [ends[-1]] * len(separator)
                ends += [part.starts[0]] * len(separator)
            plain.append(part.plain)
            starts += part.starts
            ends += part.ends
        return cls("".join(plain), starts, ends)

    def __len__(self) -> int:
        return len(self.plain)

    def __getitem__(self, part: slice) -> Text:
        return Text(self.plain[part], self.starts[part], self.ends[part])

    def span(self, start: int = 0, end: int = 0) -> tuple[int, int]:
        """The source offsets of `plain[start:end]`, by default of the whole."""
        return self.starts[start], self.ends[end - 1]

    def locate(self, start: int, end: int) -> slice:
        """The part of `plain` that stands for `source[start:end]`."""
        return slice(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def between(self, start: int, end: int) -> str:
        return self.plain[self.locate(start, end)]

    def strip(self) -> Text:
        return self[len(self) - len(self.plain.lstrip()) : len(self.plain.rstrip())]

    def replace(self, pattern: re.Pattern[str], by: str | Callable[[str], str] = "") -> Text:
        parts, done = [], 0
        for match in pattern.finditer(self.plain):
            new = by if isinstance(by, str) else by(match[0])
            if new != match[0]:
                start, end = self.span(*match.span())
                parts += [
                    self[done : match.start()],
                    Text(new, [start] * len(new), [end] * len(new)),
                ]
                done = match.end()
        return Text.join([*parts, self[done:]]) if parts else self
