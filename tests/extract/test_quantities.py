import pytest

CASES = {
    "30 km/h 以下で走る。": "<= 30 km/h",
    "18 歳未満の者": "< 18 a",
    "Keep at least 1.5 metres away, at 20 mph or less, for twenty-five minutes.": ">= 1.5 m, <= 20 [mi_i]/h, = 25 min",
    "Loads between 2 and 3.5 tonnes follow Rule 12 after 7 pm.": ">= 2 t, <= 3.5 t",
    "Carry batteries of at most 160 watt-hours, 2 kilowatt hours or 90 Wh, and 40 watt lamps.": "<= 160 W.h, = 2 kW.h, = 90 W.h, = 40 W",
    "電池は百六十ワット時以下、容量は20アンペア時以下、出力は600ワット以下とする。": "<= 160 W.h, <= 20 A.h, <= 600 W",
    "橋から三十メートル以内に止めない。": "<= 30 m",
    "幅が三・五メートル未満の道": "< 3.5 m",
    "時速８０キロを超えて走らない。": "> 80 km/h",
    "時速50キロメートル以上100キロメートル以下で走る。": ">= 50 km/h, <= 100 km/h",
    "重さは1,500kgまでとする。": "<= 1500 kg",
    "荷物の重さは30キロ以下とする。": "<= 30 kg",
    "5～10分休む。": ">= 5 min, <= 10 min",
    "二万五千円以下の罰金": "<= 25000 {JPY}",
    "一年三月を超えない期間": "<= 15 mo",
    "十八歳に満たない者": "< 18 a",
    "温度をマイナス20度以下に保つ。": "<= -20 Cel",
    "| 車 | 速度（キロメートル毎時） |\n|---|---|\n| バス | 60 |": "= 60 km/h",
    "第三十条により二輪車は一時停止し、十分に注意して一人で渡る。": "",
    "令和五年四月一日と2026年6月の午後7時30分に三分の一が三回目を受ける。": "",
}


@pytest.mark.parametrize("text", CASES)
def test_quantities(facts_of, text):
    found = [quantity for facts in facts_of(text) for quantity in facts.quantities]
    assert ", ".join(f"{q.comparator} {q.value:g} {q.unit}" for q in found) == CASES[text]


def test_a_quantity_belongs_to_its_own_rule(facts_of):
    [facts] = facts_of("車は、幅が3m未満の道では徐行し、幅が2m未満の道では停止しなければならない。")
    assert [[(q.measures.label, q.value) for q in rule.quantities] for rule in facts.rules] == [
        [("幅", 3)],
        [("幅", 2)],
    ]
