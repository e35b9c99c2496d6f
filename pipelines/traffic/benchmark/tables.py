"""Markdown tables, written a row at a time."""

from collections.abc import Iterable, Sequence


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def write(cells: Sequence[object]) -> None:
        shown = (figure(c) if isinstance(c, int | float) else str(c) for c in cells)
        print("|", " | ".join(shown), "|", flush=True)

    print()
    write(columns)
    write(["---"] * len(columns))
    for row in rows:
        write(row)
