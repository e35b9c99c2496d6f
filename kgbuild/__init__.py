"""Turns rule text into an OWL ontology that you can query with SPARQL."""

from kgbuild.api import build, extract, remove
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph
from kgbuild.learning import convert, cross_validate, evaluate, train
from kgbuild.web import serve

__all__ = [
    "Graph",
    "KgbuildError",
    "build",
    "convert",
    "cross_validate",
    "evaluate",
    "extract",
    "remove",
    "serve",
    "train",
]
