"""The word classes of `ja.toml`."""

import tomllib
from importlib.resources import files

_DATA = tomllib.loads(files(__package__).joinpath("ja.toml").read_text(encoding="utf-8"))


def words(name: str) -> tuple[str, ...]:
    return tuple(_DATA["words"][name].split())


def table(name: str) -> dict[str, str]:
    """Each word of a table with the key that it stands under."""
    return {word: key for key, entry in _DATA[name].items() for word in entry.split()}
