"""Makes a column of the table in docs/accuracy.md that sets the answerer's signals side by side.

python pipelines/answerer/compare.py STORE QUESTIONS
"""

import sys
from dataclasses import replace
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

import kgbuild
from kgbuild.answer.answerer import Answerer
from kgbuild.answer.claims import checked
from kgbuild.answer.marks import row, score_rows
from kgbuild.answer.questions import read_questions
from kgbuild.answer.verdict import Case, Reading, answer
from kgbuild.markup import Side
from kgbuild.progress import quiet
from kgbuild.query.formats import write_table
from kgbuild.query.table import Table


def withheld(case: Case, answerer: Answerer) -> Case:
    """The same claim, read with an empty passage and no rule."""
    claim = case.claim
    scores = answerer.models.reader.read((Side(""), Side(claim.text, claim.terms)))
    reading = Reading(case.readings[0].passage, 0, scores)
    return Case(replace(claim, clauses=()), [reading], None, None, [])


def main(store: Path, file: Path) -> None:
    questions = read_questions(file)
    statements, right = [q.statement for q in questions], [bool(q.answer) for q in questions]
    answerer = Answerer(store, kgbuild.Graph(store).query, "answerer", None, quiet)
    cases, weights = list(answerer.cases([checked(s) for s in statements])), answerer.models.weights
    answers = [answer("", case, weights) for case in cases]
    rows = score_rows(list(zip(questions, answers, strict=True)))
    wording = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4)), LogisticRegression(alpha=0.1)
    )
    others = {
        "withheld": [answer("", withheld(c, answerer), weights).probability for c in cases],
        "wording": cross_val_predict(wording, statements, right, cv=10, method="predict_proba")[
            :, 1
        ],
    }
    for name, odds in others.items():
        given = [float(p if is_true else 1 - p) for p, is_true in zip(odds, right, strict=True)]
        rows.append(row(name, given, [True] * len(given)))
    write_table(Table.of(rows), sys.stdout)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
