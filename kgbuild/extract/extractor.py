"""A pipeline, ready to run. Its model is loaded only when a document needs it."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild import resources
from kgbuild.annotation import Annotation
from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extract import annotate
from kgbuild.files import read_text
from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.ontology import Ontology
from kgbuild.pipeline import load_pipeline

if TYPE_CHECKING:
    from kgbuild.model.joint import JointModel

log = logging.getLogger(__name__)

_STEP = 64
"""Sentences between two reports of progress."""


def _hash(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


class Extractor:
    def __init__(self, pipeline: str | Path, model: str | Path | None) -> None:
        self.pipeline = load_pipeline(pipeline)
        self.folder = Path(model) if model else self.pipeline.model
        try:
            weights = _hash(self.folder / name for name in ("model.safetensors", "model.json"))
        except OSError as error:
            raise KgbuildError(
                f"{self.folder}: no model here ({error.strerror}). "
                "Give a folder made by `kgbuild train`."
            ) from error
        self.name = f"{self.pipeline.name} {weights}"
        self.ontologies = [
            (str(path), read_text(path)) for path in filter(None, [self.pipeline.ontology])
        ]
        turtle = [turtle for _, turtle in self.ontologies]
        code = _hash(
            sorted(p for p in resources.PACKAGE.rglob("*") if p.suffix in (".py", ".toml"))
        )
        self._setup = digest(repr((code, self.name, self.pipeline.scheme, turtle)))

    @cached_property
    def model(self) -> "JointModel":
        from kgbuild.model.joint import JointModel

        return JointModel.load(self.folder)

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology(self.ontologies)

    def fingerprint(self, text: str) -> str:
        """The same whenever `annotate` would give the same."""
        return self._setup + digest(text)

    def markup(self, document: Document, report: Callable[[float], None]) -> list[Markup]:
        """Batches depend on this document alone, so the result does too."""
        texts = sorted(dict.fromkeys(s.text.plain for s in document.sentences), key=len)
        found: dict[str, Markup] = {}
        done, total = 0, sum(map(len, texts))
        for start in range(0, len(texts), _STEP):
            step = texts[start : start + _STEP]
            found.update(zip(step, self.model.predict(step), strict=True))
            done += sum(map(len, step))
            report(done / total)
        return [found[sentence.text.plain] for sentence in document.sentences]

    def annotate(self, document: Document, report: Callable[[float], None]) -> Annotation:
        if not document.sentences:
            log.warning("%s has headings or markup, but no sentence.", document.name)
        facts = annotate(
            document, self.markup(document, report), self.pipeline.scheme, self.ontology
        )
        return Annotation(document.text, self.name, facts)
