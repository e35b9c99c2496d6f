import os
import subprocess
import sys

import pytest
import rdflib
from rdflib.compare import to_canonical_graph

from kgbuild import KgbuildError
from kgbuild.export import FORMATS

AWKWARD = 'バスとタクシーは、「301」や「a<b>&"c"」で0.5m\f以上\r\n後退してはならない。\n\n𠮷田さんの車は、止まりましょう。'


def read(path):
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(path)
    graph = rdflib.Graph()
    graph += dataset.triples((None, None, None))
    return set(to_canonical_graph(graph))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdflib_reads_every_format_back(graph_of, tmp_path):
    graph = graph_of(AWKWARD)
    expected = set(to_canonical_graph(graph.to_rdflib()))
    for suffix in FORMATS:
        graph.export(tmp_path / f"out{suffix}")
        assert read(tmp_path / f"out{suffix}") == expected, suffix


def test_the_sample_is_owl_2_dl(sample, shared, tmp_path):
    sample.export(tmp_path / "sample.owl")
    check = subprocess.run(
        ["bash", shared / "tools/owl-profile", tmp_path / "sample.owl"],
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert " 0 OWL 2 DL violations" in check.stdout, check.stdout + check.stderr


def test_an_unknown_format_is_refused(sample, tmp_path):
    with pytest.raises(KgbuildError, match=r"\.ttl"):
        sample.export(tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
