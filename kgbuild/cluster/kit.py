"""An extractor as plain bytes, for nodes that do not share the driver's disk."""

from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from filelock import FileLock
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.files import replacing
from kgbuild.model.cache import cache_folder
from kgbuild.model.folder import files_of, write_manifest
from kgbuild.pipeline import Pipeline, Scheme


class _Part(Struct):
    description: bytes
    weights: bytes
    encoder: dict[str, bytes]
    """Its files, if it is a folder. A node takes any other from the hub."""


class _Kit(Struct):
    pipeline: str
    scheme: Scheme
    ontology: tuple[str, str] | None
    model: str
    parts: dict[str, _Part]
    fingerprint: str
    classifier: _Part | None
    relation_sets: list[bytes]


def _pack_part(stem: Path) -> _Part:
    description, weights = map(Path.read_bytes, files_of(stem))
    try:
        folder = Path(msgspec.json.decode(description)["settings"]["encoder"])
    except (ValueError, LookupError, TypeError) as error:
        raise KgbuildError(
            f"{stem.parent}: not a usable model ({error}). Give a folder made by `kgbuild train`."
        ) from error
    files = {path.name: path.read_bytes() for path in sorted(folder.glob("*")) if path.is_file()}
    return _Part(description, weights, files)


def pack(extractor: Extractor) -> bytes:
    pipeline, stage = extractor.pipeline, extractor.stage
    ontology = next(((Path(name).name, text) for name, text in extractor.ontologies), None)
    parts = {stem.name: _pack_part(stem) for stem in extractor.parts}
    return msgspec.msgpack.encode(
        _Kit(
            pipeline.name,
            pipeline.scheme,
            ontology,
            extractor.name,
            parts,
            extractor.fingerprint(""),
            _pack_part(stage.stem) if stage else None,
            [path.read_bytes() for path in stage.relations.paths] if stage else [],
        )
    )


def _unpack_encoder(files: dict[str, bytes]) -> Path:
    """It stays in one place, so that a node prepares it once for all its workers and builds."""
    folder = cache_folder() / f"encoder-{sha256(msgspec.msgpack.encode(files)).hexdigest()[:24]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        for name in (name for name in files if not (folder / name).exists()):
            with replacing(folder / name) as file:
                file.write(files[name])
    return folder


def _unpack_part(part: _Part, stem: Path) -> None:
    description = part.description
    if part.encoder:
        moved = msgspec.json.decode(description)
        moved["settings"]["encoder"] = str(_unpack_encoder(part.encoder))
        description = msgspec.json.encode(moved)
    for path, data in zip(files_of(stem), (description, part.weights), strict=True):
        path.write_bytes(data)


def _unpack_classifier(part: _Part, relation_sets: list[bytes], folder: Path) -> str:
    """Its pipeline's file."""
    write_manifest(folder, ["classifier"])
    _unpack_part(part, folder / "classifier")
    names = [f"{number}.toml" for number in range(len(relation_sets))]
    for name, data in zip(names, relation_sets, strict=True):
        (folder / name).write_bytes(data)
    path = folder / "pipeline.toml"
    path.write_text(f'base = "span-qa"\nmodel = "."\nrelation_sets = {names}')
    return str(path)


def unpack(data: bytes) -> Extractor:
    """With its model loaded, so that its files need not stay."""
    kit = msgspec.msgpack.decode(data, type=_Kit)
    with TemporaryDirectory(prefix="kgbuild-", ignore_cleanup_errors=True) as folder:
        model, ontology = Path(folder, "parts"), None
        write_manifest(model, kit.parts)
        for name, part in kit.parts.items():
            _unpack_part(part, model / name)
        if kit.ontology:
            ontology = model.with_name(f"ontology-{kit.ontology[0]}")
            ontology.write_bytes(kit.ontology[1].encode())
        stage = None
        if kit.classifier:
            stage = _unpack_classifier(kit.classifier, kit.relation_sets, Path(folder, "stage"))
        pipeline = Pipeline(kit.pipeline, model, ontology, {}, kit.scheme, "", classifier=stage)
        extractor = Extractor(pipeline, model)
        extractor.name = kit.model
        if extractor.fingerprint("") != kit.fingerprint:
            raise KgbuildError(
                "its kgbuild differs from the driver's, and could give another graph. "
                "Install the same on every node."
            )
        extractor.model, extractor.stage and extractor.stage.classifier  # noqa: B018
    return extractor
