"""Opens a store's SPARQL index for reading."""

from pathlib import Path

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.store.manifest import read_manifest


def open_index(folder: Path) -> pyoxigraph.Store:
    """The last finished build. It stays readable while, and after, the next one runs."""
    index = read_manifest(folder).index
    if not index:
        raise KgbuildError(f"{folder}: no build has finished here yet. Run `kgbuild build PATH`.")
    while True:
        try:
            return pyoxigraph.Store.read_only(str(folder / index))
        except (OSError, RuntimeError) as error:
            # A build may have finished since the manifest was read.
            if index == (index := read_manifest(folder).index):
                raise KgbuildError(
                    f"{folder}: the index cannot be opened ({error}). Delete {folder / index}; "
                    "the next `kgbuild build` makes it again."
                ) from error
