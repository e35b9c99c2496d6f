"""The section that builds a statute book."""

import random
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, Failed, Store, kgbuild
from commands import changing, cold_ask
from tables import table
from timing import typical

SAME_COST = 1.5
"""What we take for an update's costing about the same."""


def _copy(source: Path, folder: Path) -> dict[Path, int]:
    """Each file's size. They are copies, since one is edited."""
    if source.is_dir():
        shutil.copytree(source, folder, copy_function=shutil.copyfile)
    else:
        with tarfile.open(source) as archive:
            archive.extractall(folder, filter="data")
    return {path: path.stat().st_size for path in sorted(folder.rglob("*.md"))}


def _tenth(sizes: dict[Path, int]) -> list[Path]:
    """Files drawn by a fixed seed, as long as they fit in a tenth of the bytes."""
    room, taken = sum(sizes.values()) / 10, []
    for path in random.Random(0).sample(list(sizes), len(sizes)):
        if sizes[path] <= room:
            room -= sizes[path]
            taken.append(path)
    return sorted(taken)


def scale(bench: Bench) -> None:
    """The statute book, a tenth of it, and the one Act that is then changed in each."""
    sizes = _copy(bench.options.statutes, bench.folder / "statutes")
    if not (tenth := _tenth(sizes)):
        raise Failed(f"{bench.options.statutes}: too few Markdown files to take a tenth of.")
    act = sorted(tenth, key=sizes.__getitem__)[len(tenth) // 2]
    original, builds, updates = act.read_bytes(), {}, {}
    assert bench.small

    def rows() -> Iterator[list[object]]:
        for name, files in {"act": [act], "tenth": tenth, "whole": list(sizes)}.items():
            act.write_bytes(original)
            store, built = bench.folder / name, bench.build(name, *files)
            builds[name], updates[name] = built, changing(Store(store, act))
            line = ["query", "forbidden", "--bind", "place=トンネル", "--store", store]
            query = typical(lambda: kgbuild(*line))  # noqa: B023
            megabytes = sum(sizes[path] for path in files) / 1e6
            yield [
                name,
                len(files),
                megabytes,
                built.seconds,
                built.gigabytes,
                updates[name],
                query,
            ]

    table(["Store", "Files", "MB", "Build, s", "Peak GB", "Update, s", "`query`, s"], rows())
    growth = builds["whole"].seconds / builds["tenth"].seconds
    bench.target("The book's peak memory", builds["whole"].gigabytes, " GB", most=4)
    bench.target("The book's build over its tenth's", growth, "×", most=11)
    cost = updates["whole"] / updates["act"]
    bench.target("An update in the book over one alone", cost, "×", most=SAME_COST)
    print("\nA store's first `ask` indexes its passages.")
    asked = ([name, *cold_ask(bench.folder / name)] for name in builds)
    table(["Store", "First `ask`, s", "A later one, s"], asked)
