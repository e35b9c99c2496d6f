"""Turns rule text into an OWL ontology that you can query with SPARQL."""

from kgbuild.api import build, evaluate, extract, remove, train
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph

__all__ = ["Graph", "KgbuildError", "build", "evaluate", "extract", "remove", "train"]
