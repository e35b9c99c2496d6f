"""A pipeline: the TOML file that names a domain's model, ontology and labelling scheme."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text

Kind = Literal["joint", "flair", "flair-characters", "bert", "cnn", "reader", "retriever"]
ANSWERER_PARTS = ("retriever", "reader")


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """One part of a model, and how it is trained."""

    encoder: str
    revision: str = "main"
    kind: Kind = "joint"
    layers: Annotated[int, Meta(ge=1)] | None = None
    epochs: Annotated[int, Meta(ge=1)] = 20
    batch_size: Annotated[int, Meta(ge=1)] = 8
    encoder_rate: Annotated[float, Meta(ge=0)] = 1.5e-4
    head_rate: Annotated[float, Meta(gt=0)] = 1.5e-3
    dev_share: Annotated[float, Meta(ge=0, le=0.5)] = 0.05
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    @property
    def tags(self) -> bool:
        return self.kind in ("joint", "flair", "flair-characters")

    @property
    def links(self) -> bool:
        return self.kind in ("joint", "bert", "cnn")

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
    base: str | None = None
    model: str = "model"
    ontology: str | None = None
    extractor: str = "traffic"
    training: dict[str, Any] = {}
    parts: dict[Annotated[str, Meta(pattern=r"^(?!model$)[\w-]+$")], dict[str, Any]] = {}
    relations: Scheme | None = None


class Pipeline(Struct, frozen=True):
    name: str
    model: Path
    ontology: Path | None
    parts: dict[str, Settings]
    scheme: Scheme
    extractor: str
    """For an answerer: the pipeline that reads its statements."""

    @property
    def answers(self) -> bool:
        """Whether it is an answerer, and not an extractor."""
        return "reader" in self.parts


def _find(name_or_file: str | Path) -> Path:
    bundled = {path.parent.name: path for path in resources.PIPELINES.glob("*/pipeline.toml")}
    path = bundled.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise KgbuildError(
            f"{name_or_file}: no such pipeline. "
            f"Give a TOML file, or one of: {', '.join(sorted(bundled))}."
        )
    return path


def _read(path: Path) -> _File:
    """With the ontology's path resolved, so that another pipeline can inherit it."""
    file = msgspec.convert(tomllib.loads(read_text(path)), _File)
    if file.ontology:
        own, ours = path.parent / file.ontology, resources.ONTOLOGY / file.ontology
        file.ontology = str(ours if ours.exists() and not own.exists() else own)
    return file


def load_pipeline(name_or_file: str | Path) -> Pipeline:
    """Paths in the file count from its folder; an ontology may also be one of ours, by name."""
    path = _find(name_or_file)
    try:
        file = _read(path)
        base = _read(_find(file.base)) if file.base else _File()
        if base.base:
            raise ValueError(f"its base has a base itself; name {base.base} instead")
        parts = {
            name: msgspec.convert(base.training | file.training | own, Settings)
            for name, own in (file.parts or {"joint": {}}).items()
        }
        kinds = {name: part.kind for name, part in parts.items()}
        if {"reader", "retriever"} & {*kinds, *kinds.values()}:
            if kinds != {"reader": "reader", "retriever": "retriever"}:
                raise ValueError("an answerer has two parts, named by kind: reader and retriever")
        elif not any(part.tags for part in parts.values()):
            raise ValueError("none of its parts tags terms")
    except ValueError as error:
        raise KgbuildError(f"{path}: {error}. See docs/pipelines.md for the format.") from error
    ontology = file.ontology or base.ontology
    return Pipeline(
        path.parent.name if path.name == "pipeline.toml" else path.stem,
        path.parent / file.model,
        Path(ontology) if ontology else None,
        parts,
        file.relations or base.relations or Scheme(),
        str(own) if (own := path.parent / file.extractor).is_file() else file.extractor,
    )
