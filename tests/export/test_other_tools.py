import shutil
import subprocess
from collections import Counter
from decimal import Decimal

import pytest

from kgbuild.query import named_queries
from kgbuild.vocabulary import PREFIXES

TEXT = """バスとタクシーは、夜間、トンネルで駐車してはならない。

車は、故障したときを除き、踏切の手前で時速30キロメートルを超えて走行してはならない。"""


@pytest.mark.skipif(not shutil.which("rapper"), reason="no Raptor")
@pytest.mark.parametrize("suffix", ["owl", "ttl", "nt", "nq", "trig"])
def test_raptor_reads_every_triple(sample, tmp_path, suffix):
    sample.export(path := tmp_path / f"sample.{suffix}")
    result = subprocess.run(["rapper", "--count", "--guess", path], check=True, capture_output=True)
    [row] = sample.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
    assert int(result.stderr.split()[-2]) == row["n"]


def test_another_engine_gives_the_same_rows(graph_of):
    def plain(term):
        value = None if term is None else term.toPython()
        return float(value) if isinstance(value, Decimal) else value

    graph = graph_of(TEXT)
    other = graph.to_rdflib()
    for name, path in named_queries().items():
        rows = other.query(path.read_text("utf-8"), initNs=PREFIXES)
        theirs = Counter(tuple(map(plain, row)) for row in rows)
        assert theirs == Counter(tuple(row.values()) for row in graph.query(name)), name
