"""The command line: a thin shell over the Python API."""

import logging
import sys
from collections.abc import Iterator

import typer

from kgbuild.cli import (
    asking,
    building,
    classifying,
    correcting,
    learning,
    pushing,
    reading,
    serving,
)
from kgbuild.cli.screen import Messages, log
from kgbuild.errors import KgbuildError
from kgbuild.query import named_queries

app = typer.Typer(
    help="Turns rule text into an OWL ontology that you can query with SPARQL.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(building.build)
app.command()(building.remove)
app.command(epilog=f"Named queries: {', '.join(named_queries())}.")(reading.query)
app.command()(asking.ask)
app.command()(serving.serve)
app.command()(reading.export)
app.command()(pushing.push)
app.command()(reading.check)
app.command()(reading.diff)
app.command()(correcting.corrections)
app.command()(building.extract)
app.command()(classifying.classify)
app.command()(learning.train)
app.command()(learning.evaluate)
app.command()(learning.convert)


def _repeat_lists(arguments: list[str]) -> Iterator[str]:
    """`--corpus A B` means `--corpus A --corpus B`, which is all that Typer can read."""
    option = previous = ""
    lists = ["--corpus", "--texts", *["--store"] * (arguments[:1] == ["train"])]
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option in lists and option != previous:
            yield option
        yield (previous := argument)


def main() -> None:
    log.addHandler(Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Results are UTF-8 whatever the locale, and their line ends stay as they are.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        app(list(_repeat_lists(sys.argv[1:])), prog_name="kgbuild")
    except KgbuildError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'output'}: {error.strerror}. Check the path.")
