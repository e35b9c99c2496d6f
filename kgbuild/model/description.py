"""All of an extractor's part but its weights."""

from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.model.folder import files_of
from kgbuild.pipeline import Settings


class Description(Struct):
    settings: Settings
    types: list[str]
    links: list[str]
    width: int
    """The longest mention, in words."""
    lexicon: dict[str, dict[str, int]]
    seen: list[str]
    """A digest of each training sentence, so that a score on one of them can say so."""
    run: str
    """A digest of all that training was given."""
    alphabet: str = ""

    @property
    def is_flair(self) -> bool:
        """Flair reads words as text, so such a part cannot be exported."""
        return self.settings.kind.startswith("flair")

    @classmethod
    def load(cls, stem: Path) -> Description:
        return msgspec.json.decode(files_of(stem)[0].read_bytes(), type=cls)
