import csv
import io

import pytest

OLD = """# 第1条

車は、トンネルで駐車してはならない。

# 第2条

自動車は、時速30キロメートルを超えて走行してはならない。

歩行者は、横断歩道を渡りましょう。

バスは、踏切で転回してはならない。

自転車は、歩道を通行してはならない。
"""
NEW = """# 第1条

運転者は、ヘルメットを着用しなければならない。

# 第2条

車は、**トンネル**で駐車してはならない。

# 第3条

自動車は、時速40キロメートルを超えて走行してはならない。

歩行者は、横断歩道を渡らなければならない。

自転車は、歩道を通行してはならない。ただし、工事中のときは、この限りでない。
"""


@pytest.fixture
def stores(build, tmp_path):
    def stores(old, new):
        for name, text in {"old": old, "new": new}.items():
            (tmp_path / f"{name}.md").write_text(text, "utf-8")
            yield build(tmp_path / f"{name}.md", tmp_path / name, base=f"urn:{name}:")

    return stores


def test_an_amendment(stores, command):
    old, new = stores(OLD, NEW)
    diff = old.diff(new)
    assert [(change.kind, change.latest.parts["action"]) for change in diff] == [
        ("added", "着用"),
        ("changed", "走行"),
        ("changed", "渡る"),
        ("changed", "通行"),
        ("removed", "転回"),
    ]
    assert diff.unchanged == 1
    assert [change.kind for change in new.diff(old)].count("changed") == 3

    text = command("diff", "old", "new").stdout
    assert "quantity: > 30 km/h → > 40 km/h" in text
    assert "modality: recommendation → obligation" in text
    assert "exception: (none) → 工事中のとき" in text
    assert text.endswith("Rules: 1 added, 1 removed, 3 changed, 1 unchanged.\n")
    rows = list(csv.DictReader(io.StringIO(command("diff", "old", "new", "--format=csv").stdout)))
    assert (rows[2]["old_modality"], rows[2]["modality"]) == ("recommendation", "obligation")


def test_a_rule_that_stood_twice_is_removed_where_it_went(stores):
    rule = "Drivers must stop at a red light.\n\n"
    old, new = stores(f"# Towns\n\n{rule}# Villages\n\n{rule}", f"# Villages\n\n{rule}")
    [change] = old.diff(new)
    assert (change.kind, change.old.sentence.section) == ("removed", "Towns")


def test_a_store_does_not_differ_from_itself(sample):
    diff = sample.diff(sample)
    assert not diff
    assert diff.unchanged == len({row["rule"] for row in sample.query("rules")})
