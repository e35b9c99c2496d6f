"""A model's folder. `model.json` names the parts, and each part is two files with its name."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.pipeline import Settings

FORMAT = 1
FILE = "model.json"


class _Manifest(Struct):
    format: int
    parts: list[str] = []


def files_of(stem: Path) -> tuple[Path, Path]:
    """A part's description and its weights."""
    return stem.with_suffix(".json"), stem.with_suffix(".safetensors")


def settings_of(stem: Path) -> Settings:
    """Those of an answerer's part, which are all of its description."""
    return msgspec.json.decode(files_of(stem)[0].read_bytes(), type=Settings)


def parts_in(folder: Path, names: Iterable[str] | None = None) -> list[Path]:
    """The path, without a suffix, of each part or of those named."""
    try:
        manifest = msgspec.json.decode((folder / FILE).read_bytes(), type=_Manifest)
        if manifest.format != FORMAT:
            raise KgbuildError(
                f"{folder}: the model has format {manifest.format}, and this kgbuild reads "
                f"format {FORMAT}. Upgrade kgbuild."
            )
        stems = [folder / name for name in names or manifest.parts]
        if missing := [
            file.name for stem in stems for file in files_of(stem) if not file.is_file()
        ]:
            raise ValueError(f"{missing[0]} is missing")
        if not stems:
            raise ValueError(f"{FILE} names no part")
        return stems
    except (OSError, ValueError) as error:
        raise KgbuildError(
            f"{folder}: no model here ({getattr(error, 'strerror', error)}). "
            "Give a folder in which `kgbuild train` has finished."
        ) from error


def write_manifest(folder: Path, names: Iterable[str]) -> None:
    with replacing(folder / FILE) as file:
        file.write(msgspec.json.encode(_Manifest(FORMAT, list(names))))
