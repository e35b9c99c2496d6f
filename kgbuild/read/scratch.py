"""A temporary folder for unpacked archives and converted texts, which would fill the memory."""

import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path


class Scratch:
    """The folder goes when the last reference to this does."""

    @cached_property
    def _folder(self) -> str:
        folder = tempfile.mkdtemp(prefix="kgbuild-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def keep(self, text: str) -> Path:
        handle, name = tempfile.mkstemp(dir=self._folder)
        with open(handle, "wb") as file:
            file.write(text.encode())
        return Path(name)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder))
