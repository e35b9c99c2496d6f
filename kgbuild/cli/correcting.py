"""The command for users' corrections."""

import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.cli.options import STORE, Format, Overwrite, Shown, Store
from kgbuild.cli.screen import count, log
from kgbuild.query.formats import WRITERS
from kgbuild.query.table import Table


def corrections(
    store: Store = STORE,
    orphans: Annotated[
        bool, typer.Option("--orphans", help="List only those whose sentence is gone.")
    ] = False,
    undo: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Take one correction back.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the corrected sentences to a folder, as brat."),
    ] = None,
    overwrite: Overwrite = False,
    shown: Shown = Format.table,
) -> None:
    """List your corrections, undo one, or write the corrected sentences for `train`."""
    from kgbuild.review import Made, Review

    review = Review(store)
    if undo is not None:
        undone = review.undo(undo)
        log.info("Undid correction %d: %s %s.", undone.number, undone.verdict, undone.text)
    if output:
        written = review.export(output, overwrite=overwrite)
        log.info("Wrote %s to %s.", count(written, "sentences"), output)
    if undo is None and not output:
        found = [made for made in review.corrections() if made.status == "orphan" or not orphans]
        rows = [{k: v for k, v in asdict(made).items() if v is not None} for made in found]
        WRITERS[shown.value](Table.of(rows, tuple(f.name for f in fields(Made))), sys.stdout)
        if shown == Format.table:
            log.info(count(len(rows), "corrections"))
