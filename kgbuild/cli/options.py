"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.knowledge import DEFAULT_STORE


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"


class ReportFormat(StrEnum):
    text = "text"
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"


Files = Annotated[
    list[Path],
    typer.Argument(help="Text, Markdown, PDF, HTML, DOCX or e-Gov XML files, or folders."),
]
Store = Annotated[Path, typer.Option(help="The store's folder.")]
Pipeline = Annotated[str, typer.Option(help="A pipeline's name or TOML file.")]
Model = Annotated[
    Path | None, typer.Option(help="A folder made by `train`, for the pipeline's own.")
]
CORPUS_HELP = (
    "Annotated files (.ann, .json, .jsonl) or folders, or a classifier's marked sentences."
)
Corpus = Annotated[list[Path], typer.Option(help=CORPUS_HELP)]
Texts = Annotated[
    list[Path] | None,
    typer.Option(help="Documents with sentences named by digest, or for a language model."),
]
Epochs = Annotated[int | None, typer.Option(help="Passes over the corpus.")]
DevShare = Annotated[float | None, typer.Option(help="The share held out to pick the epoch.")]
Seed = Annotated[int | None, typer.Option(help="For the splits and the training.")]
Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Span-QA asks every question, not just the likely.")
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that differ.")]
Shown = Annotated[Format, typer.Option("--format", help="How to write the result.")]
ReportShown = Annotated[ReportFormat, typer.Option("--format", help="How to write the report.")]
Light = Annotated[bool, typer.Option("--light", help="Leave provenance out.")]
Inferred = Annotated[
    bool, typer.Option("--inferred", help="Add the subclass links that HermiT finds.")
]
STORE = Path(DEFAULT_STORE)
