"""`store.json`, which names everything that belongs to the store's last finished state."""

from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.vocabulary import BASE

FORMAT = 1
FILE = "store.json"
LOCK = "writer.lock"
INDEX = "index-2-"
"""How an index's name starts. Raise the number when queries need more than older ones hold."""


class Entry(Struct, frozen=True):
    annotation: str
    """Its file in `objects/`."""
    location: str
    """The source file, relative to the store, so that both can move together."""
    fingerprint: str
    """Changes with the text and with all that reads it."""
    ontologies: tuple[str, ...] = ()
    """The names of its pipeline's ontologies."""


class Manifest(Struct):
    format: int
    index: str
    documents: dict[str, Entry] = {}
    ontologies: dict[str, str] = {}
    """Each pipeline ontology's name, and its file in `objects/`."""
    backbone: str = ""
    """The file in `objects/` with the user's own ontology and its imports."""
    names: str = ""
    """The file in `objects/` with the user's aliases and separations."""
    base: str = BASE
    corrections: str = ""
    """The file in `objects/` with every correction that the user has made."""
    merges: str = ""
    """The file in `objects/` with those of them that merge or separate names."""

    def objects(self) -> set[str]:
        annotations = (entry.annotation for entry in self.documents.values())
        users = (self.backbone, self.names, self.corrections, self.merges)
        return {*annotations, *self.ontologies.values(), *users}


class _Version(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE
    if not path.is_file():
        cause = "is not a kgbuild store" if folder.exists() else "does not exist"
        raise KgbuildError(
            f"{folder}: this folder {cause}. Make a store with `kgbuild build PATH`, "
            "or name one with --store."
        )
    try:
        data = path.read_bytes()
        if (version := msgspec.json.decode(data, type=_Version).format) != FORMAT:
            raise KgbuildError(
                f"{folder}: the store has format {version}, and this kgbuild reads format "
                f"{FORMAT}. Upgrade kgbuild."
            )
        return msgspec.json.decode(data, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise KgbuildError(
            f"{path}: cannot be read ({error}). Restore it from a backup."
        ) from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / FILE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(manifest, order="sorted")))
