"""Relation classification by question answering over spans (Yamada, Miwa and Sasaki)."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild.markup import Markup
from kgbuild.model.folder import parts_in, write_manifest
from kgbuild.pipeline import SpanSettings, load_pipeline
from kgbuild.progress import Progress
from kgbuild.spanqa.examples import read_examples
from kgbuild.spanqa.relations import Relations

if TYPE_CHECKING:
    from kgbuild.spanqa.classifier import Classifier


class SpanQa:
    """A classifier's pipeline, ready to run. Its model is loaded only when it is needed."""

    def __init__(self, pipeline: str | Path, model: str | Path | None = None) -> None:
        self.pipeline = load_pipeline(pipeline).require("classifier")
        self.relations = Relations(self.pipeline.relation_sets)
        self.folder = Path(model or self.pipeline.model)

    @cached_property
    def stem(self) -> Path:
        return parts_in(self.folder, self.pipeline.parts)[0]

    @cached_property
    def classifier(self) -> Classifier:
        from kgbuild.spanqa.classifier import Classifier

        return Classifier.load(self.stem, self.relations)

    def examples(self, paths: Sequence[Path], texts: Sequence[str] = ()) -> list[Markup]:
        return read_examples(paths, self.relations, self.pipeline.extractor, texts)

    def train(
        self,
        examples: Sequence[Markup],
        changes: Mapping[str, object],
        start: Path | None,
        output: Path,
        progress: Progress,
    ) -> None:
        [(name, settings)] = self.pipeline.parts.items()
        assert isinstance(settings, SpanSettings)
        settings, parent = settings.changed(changes), start and parts_in(start, [name])[0]
        from kgbuild.spanqa.training import train

        train(
            settings,
            self.relations,
            examples,
            parent,
            output / name,
            partial(progress, f"Training {name}"),
        )
        write_manifest(output, [name])
