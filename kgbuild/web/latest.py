"""Follows a store from one finished build to the next."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from kgbuild.knowledge import Graph
from kgbuild.store.manifest import Manifest, read_manifest


class Latest[T]:
    """Call it for what `make` made of the last finished build."""

    def __init__(self, store: Path, make: Callable[[Graph], T]) -> None:
        self.store, self._make, self._lock = store, make, Lock()
        self._made: tuple[Manifest, T] | None = None

    def __call__(self) -> T:
        with self._lock:
            manifest = read_manifest(self.store)
            if self._made is None or self._made[0] != manifest:
                self._made = manifest, self._make(Graph(self.store))
            return self._made[1]
