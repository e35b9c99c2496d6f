"""Messages and progress, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kgbuild.progress import Progress

log = logging.getLogger("kgbuild")


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar swaps sys.stderr to keep its place, so this looks it up each time.
        print(
            "Warning: " * (record.levelno == logging.WARNING) + record.getMessage(), file=sys.stderr
        )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda name, share: bar.update(task, description=name, completed=share)


def count(number: object, noun: str) -> str:
    return f"{number:,} {noun if number != 1 else noun.replace('ies', 'ys')[:-1]}"
