"""Turns rule text into an OWL ontology that you can query with SPARQL."""

from kgbuild.api import build, extract_files, remove
from kgbuild.classifying import classify, classify_all, score_predictions
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph
from kgbuild.learning import convert, cross_validate, evaluate, train
from kgbuild.web import serve

__all__ = [
    "Graph",
    "KgbuildError",
    "build",
    "classify",
    "classify_all",
    "convert",
    "cross_validate",
    "evaluate",
    "extract_files",
    "remove",
    "score_predictions",
    "serve",
    "train",
]
