"""Makes the SemEval tables of docs/classify.md, and the best configuration's predictions.

    python pipelines/semeval/compare.py SEMEVAL_FOLDER PAPER WORK_FOLDER [EXPERIMENT...]

SEMEVAL_FOLDER holds TRAIN_FILE.TXT and TEST_FILE_FULL.TXT. PAPER is the text of Yamada et al.,
whose Table 4 gives the reproduction its questions. WORK_FOLDER keeps the models and results, so
a run that was stopped resumes. The tables show all that it holds. The experiments are:
"""

import json
import logging
import random
import re
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from kgbuild.files import replacing
from kgbuild.markup import Markup
from kgbuild.progress import quiet
from kgbuild.spanqa import SpanQa
from kgbuild.spanqa.classifier import LIKELY
from kgbuild.spanqa.examples import split
from kgbuild.spanqa.files import read_labelled
from kgbuild.spanqa.verdicts import task_of, weigh

HERE = Path(__file__).resolve().parent
TABLE_1 = {"span-roles": (87.7, 87.9), "span-none": (86.3, 86.0), "cls": (86.7, 86.9)}
MARKERS = ("none", "roles", "terms", "both")
TABLE_2 = {"ends": (85.6, 87.3, 87.1, 85.6), "span": (86.3, 87.7, 87.2, 85.9)}
TINY = {"layers": 3, "epochs": 2, "encoder_rate": 0.0003, "positives": 0.7, "negatives": 1}
"""For Table 2, whose eight rows then take a third of the time."""
MODELS = {"shipped": "span-qa", "paper": "paper.toml", "deberta": "pipeline.toml"}
"""For the best score. The dev split chooses one."""


class Experiment(NamedTuple):
    pipeline: str
    """A file beside this one, or the shipped classifier."""
    measures: str
    """Parts of the data. With +, every question is asked."""
    settings: dict[str, Any] = {}  # noqa: RUF012
    shots: int | None = None
    """Examples of each relation, if not all."""


EXPERIMENTS = {
    **{
        name + suffix: Experiment(pipeline, measures)
        for name, pipeline in MODELS.items()
        for suffix, measures in (("", "dev test"), ("-exhaustive", "test test+"))
    },
    **{
        f"tiny-{answer}-{markers}": Experiment(
            "small.toml", "dev+", TINY | {"answer": answer, "markers": markers}
        )
        for answer in TABLE_2
        for markers in MARKERS
    },
    "span-roles": Experiment("small.toml", "dev+ test+"),
    "span-none": Experiment("small.toml", "dev+ test+", {"markers": "none"}),
    "cls": Experiment("small.toml", "dev+ test+", {"answer": "cls"}),
    "few-0": Experiment("few.toml", "half", {"epochs": 0, "markers": "none"}, 0),
    "few-10": Experiment("few.toml", "half half+", {"epochs": 15}, 10),
    "few-100": Experiment("few.toml", "half", {}, 100),
}


def write(path: Path, text: str) -> Path:
    with replacing(path) as file:
        file.write(text.encode())
    return path


def table_4(paper: Path) -> str:
    """The paper's questions as a relation set."""
    pattern = r"^(\S+)\tQ1: (.*) Q2: (.*)\t<(\w+)>, \S+ <(\w+)>"
    tables = []
    for name, *questions, first, second in re.findall(pattern, paper.read_text("utf-8"), re.M):
        slots = (
            re.sub(r"e_[12]( (?=[?']))?", f"{{{r}}}", q)
            for q, r in zip(questions, (first, second), strict=True)
        )
        marked = [re.sub(r"\b[Ww]h(at|ere|o)\b", r"[\g<0>]", question) for question in slots]
        tables += [f"[relations.{name}]", f'roles = ["{first}", "{second}"]']
        tables += [f"questions = {json.dumps(marked)}", ""]
    return "\n".join(tables)


def sample(examples: list[Markup], shots: int) -> list[Markup]:
    """So many of each relation, and twice as many of Other, as in the corpus."""
    groups: dict[str, list[Markup]] = {}
    for example in random.Random(0).sample(examples, len(examples)):
        groups.setdefault("".join(link.label for link in example.links), []).append(example)
    return [
        example for name, group in groups.items() for example in group[: shots * (1 + (not name))]
    ]


def run(name: str, data: Path, paper: Path, work: Path) -> None:
    experiment, folder = EXPERIMENTS[name], work / name.removesuffix("-exhaustive")
    measures = [m for m in experiment.measures.split() if not (folder / f"{m}.json").exists()]
    if not measures:
        return
    if is_shipped := experiment.pipeline == "span-qa":
        stage = SpanQa(experiment.pipeline)
    else:
        lines = [f"base = {json.dumps(str(HERE / experiment.pipeline))}"]
        if experiment.pipeline in ("paper.toml", "small.toml"):
            lines += [f'relation_sets = ["{write(folder / "table-4.toml", table_4(paper)).name}"]']
        lines += ["[training]", *(f"{k} = {json.dumps(v)}" for k, v in experiment.settings.items())]
        stage = SpanQa(write(folder / "pipeline.toml", "\n".join(lines) + "\n"))
    examples = stage.examples([data / "TRAIN_FILE.TXT"])
    train, dev = split(examples, 0.2, seed=0)  # The split that training makes too.
    if not is_shipped:
        lessons = examples if experiment.shots is None else sample(train, experiment.shots)
        stage.train(lessons, {}, None, stage.folder, quiet)
    test = read_labelled(data / "TEST_FILE_FULL.TXT", stage.relations)
    parts = {"dev": dev, "half": dev[::2], "test": [marked.markup for marked in test]}
    for measure in measures:
        gold, classifier = parts[measure.rstrip("+")], stage.classifier
        passes, start = classifier.passes, time.process_time()
        weighed = list(weigh(classifier, gold, 0 if "+" in measure else LIKELY))
        seconds, task = time.process_time() - start, task_of(weighed)
        if measure == "test":
            links = (next(iter(own.best().links), None) for own in weighed)
            labels = (f"{m.id}\t{m.label(link)}\n" for m, link in zip(test, links, strict=True))
            write(folder / "predictions.txt", "".join(labels))
        result = {
            "f1": 100 * task.macro(),
            "seconds": seconds,
            "passes": (classifier.passes - passes) / len(gold),
            "relations": {label: 100 * score.f1 for label, score in task.labels.items()},
        }
        write(folder / f"{measure}.json", json.dumps(result))


def table(header: str, rows: list[list[object]]) -> None:
    print()
    for cells in (columns := header.split(" | "), ["---"] * len(columns), *rows):
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells), "|")


def report(work: Path) -> None:
    def get(name: str, measure: str, key: str = "f1") -> Any:
        path = work / name / f"{measure}.json"
        return json.loads(path.read_text())[key] if path.exists() else ""

    table("Model | Dev | Test", [[name, get(name, "dev"), get(name, "test")] for name in MODELS])
    table(
        "Model | Mode | Test | Encoder passes a pair | CPU seconds",
        [
            [name, mode, *(get(name, measure, key) for key in ("f1", "passes", "seconds"))]
            for name in MODELS
            for mode, measure in (("fast", "test"), ("exhaustive", "test+"))
            if get(name, "test+") != ""
        ],
    )
    table(
        "Table 1 | Dev | Test | The paper's dev | The paper's test",
        [
            [name, get(name, "dev+"), get(name, "test+"), *theirs]
            for name, theirs in TABLE_1.items()
        ],
    )
    table(
        "Table 2: answer | Markers | Dev | The paper's",
        [
            [answer, markers, get(f"tiny-{answer}-{markers}", "dev+"), theirs]
            for answer, figures in TABLE_2.items()
            for markers, theirs in zip(MARKERS, figures, strict=True)
        ],
    )
    few = [("few-0", "half"), ("few-10", "half"), ("few-10", "half+"), ("few-100", "half")]
    scores = [get(*column, "relations") or {} for column in few]
    table(
        "Relation | 0 examples | 10 | 10, exhaustive | 100",
        [[name, *(own.get(name, "") for own in scores)] for name in sorted(set().union(*scores))]
        + [["Macro-F1", *(get(*column) for column in few)]],
    )
    best = max(MODELS, key=lambda name: get(name, "dev") or 0)
    if get(best, "dev") and get(best, "test"):
        path = write(work / "predictions.txt", (work / best / "predictions.txt").read_text())
        print(f"\n{path} is that of `{best}`, the best on the dev split.")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if len(sys.argv) < 4 or not set(sys.argv[4:]) <= set(EXPERIMENTS):
        sys.exit(f"{__doc__}{', '.join(EXPERIMENTS)}")
    data, paper, work = map(Path, sys.argv[1:4])
    for name in sys.argv[4:]:
        logging.info("Experiment %s", name)
        run(name, data, paper, work)
    report(work)
