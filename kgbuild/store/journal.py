"""`unfinished/`: a note for each document that a build has read, until that build is committed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from kgbuild.files import is_there, replacing
from kgbuild.language.keys import digest
from kgbuild.store.manifest import Entry


def _entry(path: Path) -> Entry | None:
    """A lost note costs only the time to read its document again."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Entry)
    return None


class Journal:
    def __init__(self, store: Path) -> None:
        self.store, self.folder = store, store / "unfinished"

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(name)}.json"

    def add(self, name: str, entry: Entry) -> None:
        with replacing(self._path(name)) as file:
            file.write(msgspec.json.encode(entry))

    def get(self, name: str) -> Entry | None:
        return _entry(self._path(name))

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            self._path(name).unlink(missing_ok=True)

    def sweep(self) -> list[Entry]:
        """The notes that are still of use. Those whose source file is gone are deleted."""
        kept = []
        for path in list(self.folder.glob("*")):
            entry = _entry(path) if path.suffix == ".json" else None
            if entry and is_there(self.store / entry.location):
                kept.append(entry)
            else:
                path.unlink()
        with suppress(OSError):
            self.folder.rmdir()
        return kept
