"""A pipeline: the TOML file that names a domain's model, ontology and labelling scheme."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta, Struct

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text

Kind = Literal[
    "joint", "flair", "flair-characters", "bert", "cnn", "reader", "retriever", "span-qa"
]
ANSWERER_PARTS = ("retriever", "reader")
Role = Literal["extractor", "answerer", "classifier"]
_ROLES = {
    "extractor": ("an extractor", "traffic"),
    "answerer": ("an answerer", "answerer"),
    "classifier": ("a classifier", "span-qa or one with `relation_sets`"),
}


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

    def changed(self, changes: Mapping[str, object]) -> Self:
        try:
            return msgspec.convert({**msgspec.to_builtins(self), **changes}, type(self))
        except ValueError as error:
            raise KgbuildError(f"Bad training setting: {error}. See docs/training.md.") from error


class SpanSettings(Settings, frozen=True):
    """A span-QA classifier, and how it is trained. docs/classify.md explains each key."""

    kind: Kind = "span-qa"
    epochs: Annotated[int, Meta(ge=0)] = 4
    batch_size: Annotated[int, Meta(ge=1)] = 16
    dev_share: Annotated[float, Meta(ge=0, le=0.5)] = 0.2
    markers: Literal["roles", "terms", "both", "none"] = "roles"
    answer: Literal["span", "ends", "cls"] = "span"
    strict: bool = False
    types: bool = False
    context: Annotated[int, Meta(ge=1)] = 48
    tuned_layers: Annotated[int, Meta(ge=1)] | None = None
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    positives: Annotated[float, Meta(ge=0)] = 1.0
    negatives: Annotated[float, Meta(ge=0)] = 1.0
    variety: Annotated[float, Meta(ge=0, le=1)] = 0.0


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
    relation_sets: list[str] = []
    classifier: str | None = None


class Pipeline(Struct, frozen=True):
    name: str
    model: Path
    ontology: Path | None
    parts: dict[str, Settings]
    scheme: Scheme
    extractor: str
    """The pipeline that reads an answerer's statements, or labels a classifier's corpus."""
    relation_sets: tuple[Path, ...] = ()
    """What a classifier asks about. Other pipelines have none."""
    classifier: str | None = None
    """For an extractor: the pipeline that adds span-QA's relations to its own."""

    @property
    def role(self) -> Role:
        if self.relation_sets:
            return "classifier"
        return "answerer" if "reader" in self.parts else "extractor"

    def require(self, role: Role) -> Self:
        if self.role != role:
            raise KgbuildError(
                f"The pipeline {self.name} is {_ROLES[self.role][0]}. "
                f"Name {_ROLES[role][0]}'s, such as {_ROLES[role][1]}."
            )
        return self


def _find(name_or_file: str | Path) -> Path:
    bundled = {path.parent.name: path for path in resources.PIPELINES.glob("*/pipeline.toml")}
    path = bundled.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise KgbuildError(
            f"{name_or_file}: no such pipeline. "
            f"Give a TOML file, or one of: {', '.join(sorted(bundled))}."
        )
    return path


def _beside(path: Path, name: str, ours: Path) -> Path:
    """A user's own file comes before one of ours with the same name."""
    own = path.parent / name
    is_own = own.exists() and own.is_dir() == ours.is_dir()
    return ours if ours.exists() and not is_own else own


def _named(path: Path, pipeline: str) -> str:
    """Another pipeline: the file beside this one, if there is one, and else the name."""
    return str(own) if (own := path.parent / pipeline).is_file() else pipeline


def _read(path: Path) -> _File:
    """With its paths resolved, so that another pipeline can inherit them."""
    file = msgspec.convert(tomllib.loads(read_text(path)), _File)
    if file.ontology:
        file.ontology = str(_beside(path, file.ontology, resources.ONTOLOGY / file.ontology))
    file.model = str(_beside(path, file.model, resources.PIPELINES / file.model / "model"))
    file.relation_sets = [
        str(_beside(path, name, resources.PIPELINES / name / "relations.toml"))
        for name in file.relation_sets
    ]
    file.base = file.base and _named(path, file.base)
    file.classifier = file.classifier and _named(path, file.classifier)
    file.extractor = _named(path, file.extractor)
    return file


def _parts(file: _File, base: _File) -> dict[str, Settings]:
    training = base.training | file.training
    if file.relation_sets or base.relation_sets:
        if file.parts:
            raise ValueError("a classifier has no [parts]; put its settings under [training]")
        return {"classifier": msgspec.convert(training, SpanSettings)}
    parts = {
        name: msgspec.convert(training | own, Settings)
        for name, own in (file.parts or {"joint": {}}).items()
    }
    kinds = {name: part.kind for name, part in parts.items()}
    if "span-qa" in kinds.values():
        raise ValueError("span-QA is a pipeline of its own; name it with `classifier`")
    if {"reader", "retriever"} & {*kinds, *kinds.values()}:
        if kinds != {"reader": "reader", "retriever": "retriever"}:
            raise ValueError("an answerer has two parts, named by kind: reader and retriever")
    elif not any(part.tags for part in parts.values()):
        raise ValueError("none of its parts tags terms")
    return parts


def load_pipeline(name_or_file: str | Path) -> Pipeline:
    """Paths in the file count from its folder; an ontology may also be one of ours, by name."""
    path = _find(name_or_file)
    try:
        file = _read(path)
        base = _read(_find(file.base)) if file.base else _File()
        if base.base:
            raise ValueError(f"its base has a base itself; name {base.base} instead")
        parts = _parts(file, base)
    except ValueError as error:
        raise KgbuildError(f"{path}: {error}. See docs/pipelines.md for the format.") from error
    ontology = file.ontology or base.ontology
    return Pipeline(
        path.parent.name if path.name == "pipeline.toml" else path.stem,
        Path(file.model),
        Path(ontology) if ontology else None,
        parts,
        file.relations or base.relations or Scheme(),
        file.extractor,
        tuple(map(Path, file.relation_sets or base.relation_sets)),
        file.classifier or base.classifier,
    )
