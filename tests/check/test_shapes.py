import pytest
from pyoxigraph import Store

from kgbuild.check.shapes import violations
from kgbuild.view import View
from kgbuild.vocabulary import PREFIXES

TEXT = "車は、トンネルで時速30キロメートルを超えて走行してはならない。"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DELETE WHERE { ?rule kg:action ?action }", "exactly one action"),
        ('INSERT { ?r kg:modality "maybe" } WHERE { ?r a kg:Rule }', "six modalities"),
        ("DELETE WHERE { ?quantity kg:unit ?unit }", "exactly one unit"),
        ("DELETE { ?r kg:modality ?m } WHERE { ?r kg:inRule [] ; kg:modality ?m }", "repeats"),
    ],
)
def test_a_malformed_fact_is_named_with_its_sentence(graph_of, damage, message):
    index = Store()
    index.extend(graph_of(TEXT)._index)
    assert violations(View(index)) == []
    index.update(damage, prefixes=PREFIXES)
    finding = next(f for f in violations(View(index)) if message in f.message)
    assert [sentence.text for sentence in finding.sentences] == [TEXT]
