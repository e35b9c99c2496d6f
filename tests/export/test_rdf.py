import os
import subprocess
import sys

import pytest
import rdflib
from rdflib.compare import to_canonical_graph

from kgbuild import KgbuildError
from kgbuild.export.rdf import FORMATS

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


@pytest.mark.parametrize("light", [False, True])
def test_the_sample_is_owl_2_dl(sample, shared, tmp_path, light):
    sample.export(tmp_path / "sample.owl", light=light)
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


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_light_export_has_the_rules_and_no_provenance(graph_of, tmp_path):
    text = "第1条　車は、夜間、トンネルで駐車してはならない。\n\n第2条　前条の規定は、大型の乗合自動車（以下「大型車」という。）に適用する。"
    graph_of(text).export(tmp_path / "light.ttl", light=True)
    light = read(tmp_path / "light.ttl")
    values = {str(value) for _, _, value in light}
    assert {"prohibition: 車 駐車 @ トンネル", "駐車 location トンネル [prohibition]"} <= values
    assert not any("rules.md" in value or "ならない" in value for value in values)
    described = {subject for subject, _, _ in light}
    used = {node for triple in light for node in triple if isinstance(node, rdflib.URIRef)}
    assert {node for node in used - described if "kgbuild" in node} == set()
    kinds = {str(o).rpartition("#")[2] for s, p, o in light if p == rdflib.RDF.type and "/id/" in s}
    assert kinds == {"Rule", "ObjectProperty"}
