import csv

import networkx as nx
import pytest

TEXT = '車は、トンネルで駐車してはならない。\n\n=1+1と「a<b>&"c"」の車は、\f止まりましょう。'


def edges(network):
    labels = network.nodes.data("label")
    return sorted((labels[a], label, labels[b]) for a, b, label in network.edges.data("label"))


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_an_edge_keeps_its_rules_modality(graph_of):
    graph = graph_of(TEXT)
    assert {
        ("駐車", "location [prohibition]", "トンネル"),
        ("prohibition: 車 駐車 @ トンネル", "subject [prohibition]", "車"),
    } <= set(edges(graph.to_networkx()))
    assert any(sentence for _, sentence in graph.to_networkx().nodes.data("sentence"))
    assert not any(sentence for _, sentence in graph.to_networkx(light=True).nodes.data("sentence"))


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("GEXF", nx.read_gexf)])
def test_networkx_reads_the_file_back(graph_of, tmp_path, suffix, read):
    graph = graph_of(TEXT)
    graph.export(tmp_path / f"out.{suffix}")
    found, expected = read(tmp_path / f"out.{suffix}"), graph.to_networkx()
    assert dict(found.nodes.data()) == dict(expected.nodes.data())
    assert edges(found) == edges(expected)


def test_neo4j_gets_every_node_and_edge_and_no_formula(graph_of, tmp_path):
    graph = graph_of(TEXT)
    graph.export(tmp_path / "out.csv")
    nodes, links = rows(tmp_path / "out.csv"), rows(tmp_path / "out.relationships.csv")
    network = graph.to_networkx()
    assert [node["iri:ID"] for node in nodes] == list(network)
    assert [(link[":START_ID"], link[":END_ID"]) for link in links] == list(network.edges())
    assert {"SUB_CLASS_OF", "LOCATION"} <= {link[":TYPE"] for link in links}
    assert any(node["sentence"].startswith(" =1+1") for node in nodes)
