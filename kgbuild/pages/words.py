"""The pages' own words, in English and Japanese."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ja")


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, key: str, **values: object) -> str:
        """`one|many` is chosen by the value `n`."""
        forms = _file()["words"][key][LANGUAGES.index(self.language)].split("|")
        return str(forms[0 if values.get("n") == 1 else -1].format(**values))

    def of(self, table: str, name: str) -> str:
        """A name from the graph. One of a user's own scheme stays as it is."""
        return str(_file()[table].get(name, [name, name])[LANGUAGES.index(self.language)])

    def message(self, english: str) -> str:
        """A reason or an error from the Python API, which speaks English."""
        for pattern, japanese in _file()["messages"].items() if self.language == "ja" else ():
            english = re.sub(pattern, japanese, english)
        return english
