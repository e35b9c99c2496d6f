"""Turns rule text into an OWL ontology that you can query with SPARQL."""

from kgbuild.api import build, extract, remove
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph
from kgbuild.learning import convert, cross_validate, evaluate, train

__all__ = [
    "Graph",
    "KgbuildError",
    "build",
    "convert",
    "cross_validate",
    "evaluate",
    "extract",
    "remove",
    "train",
]
