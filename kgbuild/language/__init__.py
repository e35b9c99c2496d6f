"""Words, and the closed word classes of each language."""

import tomllib
from functools import cached_property
from importlib.resources import files


class WordClasses:
    """A language's TOML file. White space separates entries, and _ stands for a space in one."""

    def __init__(self, language: str) -> None:
        self.language = language

    @cached_property
    def _data(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(files(__name__).joinpath(f"{self.language}.toml").read_text("utf-8"))

    def words(self, name: str, table: str = "words") -> tuple[str, ...]:
        return tuple(word.replace("_", " ") for word in self._data[table][name].split())

    def table(self, name: str) -> dict[str, str]:
        """Each word of a table with the key that it stands under."""
        return {word: key for key in self._data[name] for word in self.words(key, name)}


ja, en = WordClasses("ja"), WordClasses("en")
