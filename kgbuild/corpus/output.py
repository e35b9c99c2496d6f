"""Writes corpus files, which people go on to correct."""

from collections.abc import Mapping
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing


def write_all(contents: Mapping[Path, bytes], overwrite: bool) -> None:
    for target, content in contents.items():
        if not overwrite and target.is_file() and target.read_bytes() != content:
            raise KgbuildError(
                f"{target}: exists with other content, which may be your own corrections. "
                "Choose another place, or replace it with --overwrite."
            )
    for target, content in contents.items():
        with replacing(target) as file:
            file.write(content)
