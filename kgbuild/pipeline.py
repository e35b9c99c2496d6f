"""A pipeline: the TOML file that names a domain's model, ontology and labelling scheme."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The encoder, and how a model is trained on it."""

    encoder: str
    revision: str = "main"
    epochs: Annotated[int, Meta(ge=1)] = 20
    batch_size: Annotated[int, Meta(ge=1)] = 8
    encoder_rate: Annotated[float, Meta(ge=0)] = 1.5e-4
    head_rate: Annotated[float, Meta(gt=0)] = 1.5e-3
    dev_share: Annotated[float, Meta(ge=0, le=0.5)] = 0.05
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        try:
            return msgspec.convert({**msgspec.to_builtins(self), **changes}, Settings)
        except ValueError as error:
            raise KgbuildError(f"Bad training setting: {error}. See docs/training.md.") from error


class Scheme(Struct, frozen=True, forbid_unknown_fields=True):
    """The kind of relation that each of a corpus's labels states."""

    words: dict[str, str] = {}
    """For the labels of relation words, which have `domain` and `range` links."""
    links: dict[str, str] = {}
    """For the labels of direct links, in lower case."""


class _File(Struct, forbid_unknown_fields=True):
    training: Settings
    model: str = "model"
    ontology: str | None = None
    relations: Scheme = Scheme()


class Pipeline(Struct, frozen=True):
    name: str
    model: Path
    ontology: Path | None
    training: Settings
    scheme: Scheme


def load_pipeline(name_or_file: str | Path) -> Pipeline:
    """Paths in the file count from its folder; an ontology may also be one of ours, by name."""
    bundled = {path.parent.name: path for path in resources.PIPELINES.glob("*/pipeline.toml")}
    path = bundled.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise KgbuildError(
            f"{name_or_file}: no such pipeline. Give a TOML file, or one of: {', '.join(bundled)}."
        )
    try:
        file = msgspec.convert(tomllib.loads(read_text(path)), _File)
    except ValueError as error:
        raise KgbuildError(f"{path}: {error}. See docs/pipelines.md for the format.") from error
    ontology = None
    if file.ontology:
        ontology = path.parent / file.ontology
        if not ontology.exists() and (resources.ONTOLOGY / file.ontology).exists():
            ontology = resources.ONTOLOGY / file.ontology
    name = path.parent.name if path.name == "pipeline.toml" else path.stem
    return Pipeline(name, path.parent / file.model, ontology, file.training, file.relations)
