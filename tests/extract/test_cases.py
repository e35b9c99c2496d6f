"""Model-written cases, checked through the named queries as a user would see them."""

import json
import re
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]


def matches(expected, row):
    return all(re.search(pattern, row[column].lower()) for column, pattern in expected.items())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:20])
def test_case(graph_of, case):
    graph = graph_of(case["text"])
    rows = list(graph.query("rules"))
    for expected in case.get("rules", []):
        assert any(matches(expected, row) for row in rows), (expected, rows)
    for row in rows if "rules" in case else []:
        assert any(
            rule["modality"] == row["modality"] and re.search(rule["action"], row["action"])
            for rule in case["rules"]
        )
    quantities = [
        {key: row[key] for key in ("value", "unit", "comparator")}
        for row in graph.query("quantities")
    ]
    assert all(quantity in quantities for quantity in case.get("quantities", []))
    pairs = [[row["sub"], row["super"]] for row in graph.query("taxonomy")]
    assert all(pair in pairs for pair in case.get("subclasses", []))
    assert not any(pair in pairs for pair in case.get("not_subclasses", []))
