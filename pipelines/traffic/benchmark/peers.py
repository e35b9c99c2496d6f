"""The sections that set kgbuild beside something else."""

import json
import sys
from collections.abc import Iterator
from statistics import geometric_mean, median

from bench import HERE, Bench, Run, call, kgbuild, run
from tables import figure, table


def build(bench: Bench) -> None:
    """A whole build of the text, beside the flair pipeline, GiNZA and the bare encoder."""
    given, ours = bench.options, bench.default_build
    sentences = call("sentences", given.text)
    (listed := bench.folder / "sentences.json").write_text(json.dumps(sentences))
    print(f"\n{len(sentences):,} sentences, {sum(map(len, sentences)):,} characters.")

    def row(name: str, seconds: float, whole: Run) -> list[object]:
        return [name, seconds, len(sentences) / seconds, whole.seconds, whole.cpu, whole.gigabytes]

    def peer(name: str, seconds: float, whole: Run, least: float) -> list[object]:
        bench.target(f"Build's rate over {name}", seconds / ours.seconds, "×", least=least)
        return row(name, seconds, whole)

    def rows() -> Iterator[list[object]]:
        yield row("the default build", ours.seconds, ours)
        if given.flair:
            flair = ["--pipeline", "flair", "--model", given.flair]
            bench.build("flair-small", bench.small.document, *flair)  # Fills its cache too.
            whole = bench.build("flair", given.text, *flair)
            yield peer("the `flair` build", whole.seconds, whole, 5)
        if given.ginza:
            whole = run(given.ginza, HERE / "parse_with_ginza.py", listed, given.ginza_processes)
            yield peer("GiNZA's parse", float(whole.output), whole, 4)
        whole = run(sys.executable, HERE / "encode.py", listed)
        yield peer("the bare encoder", float(whole.output), whole, 0.5)

    table(["", "Timed, s", "Sentences/s", "Process, s", "Its CPU, s", "Peak GB"], rows())
    for name in (name for name in ("flair", "ginza") if not getattr(given, name)):
        print(f"\nWithout --{name}, that peer is left out.")


def start(bench: Bench) -> None:
    """`--help` and a query of the small store, beside importing rdflib."""
    store = bench.small.folder
    commands = {
        'python -c "import rdflib"': lambda: run(sys.executable, "-c", "import rdflib"),
        "kgbuild --help": lambda: kgbuild("--help"),
        "kgbuild query rules": lambda: kgbuild("query", "rules", "--store", store),
    }
    # In turn, so that a busy moment costs them all alike.
    rounds = [[command().seconds for command in commands.values()] for _ in range(7)]
    (_, base), *ours = rows = list(zip(commands, map(median, zip(*rounds))))  # noqa: B905
    table(["Command", "Seconds"], rows)
    for name, seconds in ours:
        bench.target(f"`{name}` over importing rdflib", seconds / base, "×", most=3)


def queries(bench: Bench) -> None:
    """The named queries on the large store, and on rdflib's own store in memory."""
    results = call("queries", bench.large.folder, bench.options.limit)

    def rows() -> Iterator[list[object]]:
        for name, count, ours, their_count, theirs in results:
            over = "over " * (their_count is None)
            shown = count if their_count in (count, None) else f"{count}, but rdflib {their_count}"
            yield [name, shown, ours, over + figure(theirs), over + figure(theirs / ours)]

    table(["Query", "Rows", "Ours, s", "rdflib, s", "Ratio"], rows())
    ratios = [theirs / ours for _, _, ours, _, theirs in results]
    bound = ", a lower bound" * any(count is None for *_, count, _ in results)
    total = sum(result[4] for result in results) / sum(result[2] for result in results)
    for name, ratio in (("geometric mean", geometric_mean(ratios)), ("all together", total)):
        bench.target(f"Queries' rate over rdflib: {name}{bound}", ratio, "×", least=4)
