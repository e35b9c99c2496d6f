"""Opens a store's SPARQL index for reading."""

import logging
from contextlib import suppress
from pathlib import Path

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.store.holds import hold
from kgbuild.store.manifest import INDEX, read_manifest

log = logging.getLogger(__name__)


def _open(folder: Path, reader: object) -> pyoxigraph.Store | None:
    while True:
        if not (name := read_manifest(folder).index):
            raise KgbuildError(
                f"{folder}: no build has finished here yet. Run `kgbuild build PATH`."
            )
        if not name.startswith(INDEX):
            return None
        index = None
        with suppress(OSError, RuntimeError):
            index = pyoxigraph.Store.read_only(str(folder / name))
            hold(folder / name, reader)
        # Otherwise a build has finished meanwhile, and is deleting this index.
        if name == read_manifest(folder).index:
            return index


def _rebuild(folder: Path, reader: object) -> pyoxigraph.Store:
    # These are slow to import, and seldom needed.
    from kgbuild.store.indexing import index_in_memory
    from kgbuild.store.writer import writing

    log.info("Making the index of %s again.", folder)
    with suppress(KgbuildError), writing(folder) as writer:
        writer.manifest.index = ""
    if (index := _open(folder, reader)) is None:  # The store is read-only, or a build is running.
        return index_in_memory(folder, read_manifest(folder))
    return index


def open_index(folder: Path, reader: object) -> pyoxigraph.Store:
    """The last finished build. It stays readable as long as `reader` lives, whatever is built."""
    index = _open(folder, reader)
    return _rebuild(folder, reader) if index is None else index
