"""Times kgbuild beside its peers, and prints Markdown tables. See docs/speed.md."""

import argparse
import os
import platform
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from bench import HANDBOOK, Bench, Failed
from commands import ask, check, classify, export, query, update
from peers import build, queries, start
from scale import scale
from tables import table

USUAL = [build, start, queries, query, ask, classify, export, check, update]
SECTIONS = {section.__name__: section for section in [*USUAL, scale]}


def options() -> argparse.Namespace:
    listed = (f"  {name:10}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        "benchmark",
        description=__doc__,
        epilog="\n".join(["sections:", *listed]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="by default, all but scale")
    add("--text", type=Path, default=HANDBOOK, help="the large input: Japanese, a file or folder")
    add("--ginza", type=Path, metavar="PYTHON", help="an interpreter that has ginza and ja-ginza")
    add("--ginza-processes", type=int, default=1, metavar="N", help="spaCy's n_process (1)")
    add("--flair", type=Path, metavar="DIR", help="a model trained with the flair pipeline")
    add("--statutes", type=Path, help="for scale: a folder of Markdown files, or a tar of one")
    add("--limit", type=float, default=3, metavar="SECONDS", help="for each query on rdflib (3)")
    given = parser.parse_args()
    for name in set(given.sections) - SECTIONS.keys():
        parser.error(f"no section {name}; choose from {', '.join(SECTIONS)}")
    for path in vars(given).values():
        if isinstance(path, Path) and not path.exists():
            parser.error(f"{path}: no such file or folder")
    if "scale" in given.sections and not given.statutes:
        parser.error("scale needs --statutes")
    return given


def main() -> int:
    given, began, status = options(), time.perf_counter(), 0
    print(
        f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"OMP_NUM_THREADS {os.environ.get('OMP_NUM_THREADS', 'unset')}, "
        f"load {psutil.getloadavg()[0]:.1f} at the start. Text: {given.text.name}."
    )
    with TemporaryDirectory(prefix="kgbuild-benchmark-") as folder:
        bench = Bench(given, Path(folder))
        for section in [SECTIONS[name] for name in given.sections] or USUAL:
            print(f"\n## {section.__name__}\n\n{section.__doc__}", flush=True)
            try:
                section(bench)
            except Failed as error:  # The other sections are still worth having.
                print(f"\nFailed: {error}", flush=True)
                status = 1
    if bench.targets:
        print("\n## Targets")
        table(["Target", "Measured", "Needed", "Met"], bench.targets)
    print(f"\nThis took {time.perf_counter() - began:.0f} s.")
    return status


sys.exit(main())
