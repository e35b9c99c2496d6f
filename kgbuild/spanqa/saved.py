"""What a saved classifier knows, beside its weights."""

from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.model.folder import files_of
from kgbuild.pipeline import SpanSettings
from kgbuild.spanqa.decision import Decision


class Description(Struct):
    settings: SpanSettings
    markers: dict[str, str]
    taught: list[str] = []
    """The relations that it had examples of. Label 0 is none, then each has two directions."""
    decisions: dict[str, Decision] = {}
    """For each language."""
    seen: list[str] = []
    run: str = ""

    @classmethod
    def load(cls, stem: Path) -> Description:
        try:
            return msgspec.json.decode(files_of(stem)[0].read_bytes(), type=cls)
        except (OSError, ValueError) as error:
            raise unusable(stem, error) from error


def unusable(stem: Path, error: Exception) -> KgbuildError:
    return KgbuildError(
        f"{stem.parent}: not a usable classifier ({error}). Give a folder made by `kgbuild train`."
    )
