"""What the benchmark's processes share: the clock, and the requests that they time."""

import time
from collections.abc import Callable
from itertools import count, cycle, product
from pathlib import Path
from statistics import median

# Each call gets another input, so that no cache of results can answer it.
STATEMENTS = cycle(
    f"{who}は、{where}で{act}してもよい。"
    for act, who, where in product(
        ["駐車", "追越しを"], ["車", "自転車"], ["トンネル", "交差点", "踏切", "坂の頂上"]
    )
)
MARKED = [
    f"The <e1>{first}</e1> {verb} the <e2>{second}</e2> early on the following morning."
    for first, verb, second in product(
        ["smoke", "letter", "engine", "noise", "water"],
        ["came from", "was put into", "is a part of", "was caused by"],
        ["factory", "box", "ship", "storm", "report"],
    )
]
_EDITS = count(1)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work: Callable[[], object]) -> float:
    """The median of five runs, or of as many as start within two seconds."""
    times = [timed(work)]
    while len(times) < 5 and sum(times) < 2:
        times.append(timed(work))
    return median(times)


def edited(document: Path) -> Path:
    with document.open("a", encoding="utf-8") as file:
        file.write(f"\n車は、橋から{next(_EDITS)}メートル以内で駐車してはならない。\n")
    return document
