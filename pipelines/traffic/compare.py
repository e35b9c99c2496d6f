"""Makes the table of docs/accuracy.md that sets each pipeline beside the first paper.

    python pipelines/traffic/compare.py OSR_FOLDER STATUTE WORK_FOLDER

OSR_FOLDER holds OSR-RoR and Normal-RoR. STATUTE is text for the character language models.
WORK_FOLDER keeps the models, so a run that was stopped resumes.
"""

import logging
import sys
from pathlib import Path
from statistics import fmean

import kgbuild

PAPER = {"OSR-RoR": (0.726, 0.507), "Normal-RoR": (0.789, 0.345)}
STYLES = {"OSR-RoR": "Ontology-style", "Normal-RoR": "Conventional"}
NAMES = {
    "cnn": "`cnn`: Flair on characters, then CNN",
    "flair": "`flair`: Flair on MiniLM, then BERT",
    "traffic": "`traffic`, the default",
    "accurate": "`accurate`",
}
# Each run's corpus, pipeline, and whether it is a headline: five folds, and no dev split.
RUNS = [
    *((corpus, name, False) for corpus in PAPER for name in ("cnn", "flair", "traffic")),
    ("OSR-RoR", "traffic", True),
    ("OSR-RoR", "accurate", True),
]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|")


def main(osr: Path, statute: Path, work: Path) -> None:
    row("Annotation", "System", "Folds", "Terms", "Links given terms", "Links from text")
    row(*["---"] * 6)
    for corpus, figures in PAPER.items():
        row(STYLES[corpus], "Suzuki et al. (2020)", 5, *figures, "")
        for _, pipeline, is_headline in (run for run in RUNS if run[0] == corpus):
            results = kgbuild.cross_validate(
                osr / corpus / ("" if is_headline else "1"),
                pipeline=pipeline,
                texts=[statute] if pipeline == "cnn" else [],
                # In one folder, `accurate` reuses the part that it shares with `traffic`.
                output=work / corpus / ("headline" if is_headline else pipeline),
                dev_share=0 if is_headline else 0.05,
            )
            folds = [[task.overall.f1 for task in tasks.values()] for tasks in results.values()]
            row("", NAMES[pipeline], len(folds), *map(fmean, zip(*folds, strict=True)))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
