"""Each case is a text and its rules: modality, action, then any parts as name=value."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

CASES = {
    # Endings
    "車は、橋の上に駐車してはいけません。": ["prohibition 駐車 subjects=車 places=橋"],
    "運転者は、灯火をつけなければなりません。": ["obligation つける subjects=運転者 objects=灯火"],
    "自転車は、一時停止する必要はありません。": ["exemption 一時停止 subjects=自転車"],
    "ここで転回しても差し支えない。": ["permission 転回"],
    "船長は、出港しないことができる。": ["exemption 出港 subjects=船長"],
    "生徒は、廊下を走るべきではない。": ["discouragement 走る subjects=生徒 places=廊下"],
    "雪道では、ゆつくり走りましよう。": ["recommendation 走る"],
    "運転者は、歩行者を驚かせることのないようにしなければならない。": ["prohibition 驚かせる"],
    "構内での喫煙は禁止されています。": ["prohibition 喫煙 places=構内"],
    "門の前は駐車禁止です。": ["prohibition 駐車 places=門の前"],
    "夜間の洗濯はご遠慮ください。": ["discouragement 洗濯"],
    "薬品は、流しに捨てないこと。": ["prohibition 捨てる objects=薬品"],
    "車は、追越しも転回もしてはならない。": ["prohibition 追越し", "prohibition 転回"],
    "飲酒運転は絶対にやめましょう。": ["discouragement 飲酒運転"],
    "書類の持ち出しは、これを禁止する。": ["prohibition 持ち出し objects=書類"],
    "関係者以外の立ち入りを禁止します。": ["prohibition 立ち入り exceptions=関係者"],
    "積荷は3メートルより高くしてはならない。": ["prohibition 高くする"],
    "酒を販売してはならず、提供してもならない。": [
        "prohibition 販売",
        "prohibition 提供 objects=酒",
    ],
    "𠮷田さんの車は止まらなければならない。": ["obligation 止まる subjects=𠮷田さんの車"],
    "次の場所では、泳いではならない。\n\nただし、訓練のときは別とする。\n\n- 港\n": [
        "prohibition 泳ぐ places=港"
    ],
    "次の場合は、出港してはいけません。\n\n- 霧が濃いときは、出港してはいけません。\n": [
        "prohibition 出港 conditions=霧が濃いとき"
    ],
    "柵は、橋に設けられなければならない。": ["obligation 設ける"],
    "船は、湾内で投びょうしてはならない。": ["prohibition 投びょう places=湾内 manners="],
    "川の水を汚だくしてはならない。": ["prohibition 汚だく"],
    "壁にさく孔しないこと。": ["prohibition さく孔"],
    "ロビーは禁煙となっております。": ["prohibition 喫煙 subjects= places=ロビー"],
    "校内全面禁酒です。": ["prohibition 飲酒 places=校内"],
    "見学は保護者に限ります。": ["permission 見学 subjects=保護者 conditions=保護者に限ります"],
    "貸し出しは3冊に限るものとする。": ["permission 貸し出し"],
    "入室できるのは職員に限られます。": ["permission 入室 subjects=職員"],
    "退場した人は、すぐには再入場できません。": ["prohibition 再入場"],
    "柵を越えて入ることもいけません。": ["prohibition 入る"],
    # No rule
    "次の表の左欄に掲げる字句は、右欄のとおり読み替える。\n\n| 甲 | 乙 |\n|---|---|\n| 届け出なければならない | 報告することができる |": [],
    "貨物船は、すぐには停止することができません。": [],
    "台車は、急には曲がれません。": [],
    "冬は鍋に限ります。": [],
    "第二条運転者船長第三条車両船舶を止めなければならない。": [],
    "禁煙は体によい。": [],
    "前条を準用し、「車」とあるのは「船」とするものとする。": [],
    "| 第二条 | 届け出る | 許可を受けなければならない |\n|---|---|---|\n| 第三条 | 出す | 示すことができる |": [],
    "雨の日は、車が滑ることがあります。": [],
    "看板には「入ってはいけません」と書いてある。": [],
    "駐車してはならない場所は、標識で示されます。": [],
    "この場合において、「車」とあるのは「船」と読み替えるものとする。": [],
    # Scope
    "バスは停車してもよいが、駐車してはならない。": [
        "permission 停車 subjects=バス",
        "prohibition 駐車 subjects=バス",
    ],
    "車は、横断し、転回し、又は後退してはならない。": [
        "prohibition 横断",
        "prohibition 転回",
        "prohibition 後退",
    ],
    "車は、一時停止し、歩行者の通行を妨げないようにしなければならない。": [
        "obligation 一時停止",
        "prohibition 妨げる objects=歩行者の通行",
    ],
    "何人も、酒を飲んで車を運転してはならない。": [
        "prohibition 運転 objects=車 manners=酒を飲んで"
    ],
    "道路を横断し、又は横断しようとする人がいるときは、車は停止しなければならない。": [
        "obligation 停止 subjects=車 conditions=道路を横断し、又は横断しようとする人がいるとき"
    ],
    "車は、雨のときは減速し、雪のときは停止しなければならない。": [
        "obligation 減速 conditions=雨のとき",
        "obligation 停止 conditions=雪のとき",
    ],
    "バスやタクシーの運転者は、名札を掲示しなければならない。": [
        "obligation 掲示 subjects=バスの運転者;タクシーの運転者"
    ],
    "運転者は、夜間、方向指示器で合図をしなければならない。": [
        "obligation 合図 times=夜間 tools=方向指示器"
    ],
    "免許を受けた者で、事故を起こし、処分を受けたものは、講習を受けなければならない。": [
        "obligation 受ける subjects=免許を受けた者 objects=講習"
    ],
    "署長は、処分をした日から起算して五日以内に、通知しなければならない。": ["obligation 通知"],
    "運転することができなくなったときは、旗を出さなければならない。": [
        "obligation 出す conditions=運転することができなくなったとき"
    ],
    "自転車は倒れやすいので、自転車の安全に配慮しましょう。": [
        "recommendation 配慮 subjects= objects=自転車の安全"
    ],
    "両手でハンドルを握って運転しましょう。": [
        "recommendation 握る",
        "recommendation 運転 manners=両手でハンドルを握って",
    ],
    "署長は、店が酒を売ることを禁止することができる。": ["permission 禁止 subjects=署長"],
    "教員は、児童が通行することができるように努めなければならない。": [
        "obligation 通行することができるようにする subjects=教員"
    ],
    "扉は、内側から開けることができなければならない。": ["obligation 開ける"],
    "受託者は、資料を複製してはならないものとする。": ["prohibition 複製"],
    "使用者が規定に違反し、運転者が事故を起こした場合において、署長は、停止を命ずることができる。": [
        "permission 命ずる subjects=署長"
    ],
    "乗客は、係員の指示に従ってください。": ["recommendation 従う objects=係員の指示"],
    "業者は、調査に応じなければならない。": ["obligation 応ずる objects=調査"],
    "条件は、不当なものであってはならない。": ["prohibition ものである"],
    # Exceptions
    "車（バスを除く。）は、やむを得ない場合を除き、停車してはならない。": [
        "prohibition 停車 subjects=車 exceptions=バス;やむを得ない場合"
    ],
    "職員以外の者は、倉庫に入ってはならない。": ["prohibition 入る exceptions=職員"],
    "車は、後退してはならない。ただし、車庫に入るときは、この限りでない。": [
        "prohibition 後退 exceptions=車庫に入るとき"
    ],
    "車は、停車してはならない。ただし、故障したときは、停車することができる。": [
        "prohibition 停車 exceptions=故障したときは、停車することができる",
        "permission 停車 subjects=車 conditions=故障したとき",
    ],
    "第一条　車は、停車してはならない。\n２　前項の規定は、次の場合には、適用しない。\n一　故障したとき。": [
        "prohibition 停車 exceptions=故障したとき"
    ],
    "車は駐車してはならない。\n（緊急車両を除く）": ["prohibition 駐車 exceptions=緊急車両"],
    # Lists
    "何人も、次に掲げる行為は、してはならない。\n\n一　橋に立ち止まっていること。\n\n二　石を投げること。": [
        "prohibition 立ち止まる subjects=何人",
        "prohibition 投げる subjects=何人 conditions=",
    ],
    "次のことができるかどうかを確かめましょう。": ["recommendation 確かめる"],
    "申請者は、次の事項を書いた申請書を提出しなければならない。\n\n- 氏名\n- 住所": [
        "obligation 提出 objects=申請書"
    ],
    "次の行為をしてはならない。\n①はみ出して駐車すること。\n※二輪車も同じ。\n②喫煙しないこと。": [
        "prohibition 駐車",
        "prohibition 喫煙",
    ],
    "次の行為をしてはならない。\n\n## 屋内\n\n1、喫煙\n\n## 屋外\n\n◎飲酒すること。": [
        "prohibition 喫煙",
        "prohibition 飲酒",
    ],
    "【禁止事項】\n・喫煙すること。\n・花火": ["prohibition 喫煙", "prohibition 花火"],
    "火事のときは、次のように対応しましょう。\n\n- 窓を閉める\n- 部屋に戻らない": [
        "recommendation 閉める conditions=火事のとき",
        "discouragement 戻る",
    ],
    "床は、以下のとおり清掃すること。\n\n- ごみを拾う": ["obligation 清掃", "obligation 拾う"],
    "| 条文 | 項目 | 内容 |\n|---|---|---|\n| 第二条 | 火気 | 喫煙してはならない |": [
        "prohibition 喫煙"
    ],
    "禁止事項\n・喫煙すること。": ["prohibition 喫煙"],
    "車は、次の場所で駐車してはならない。\n\n- 橋\n- トンネル（待避所を除く。）": [
        "prohibition 駐車 subjects=車 places=橋 exceptions=",
        "prohibition 駐車 subjects=車 places=トンネル exceptions=待避所",
    ],
    "作業者は、次の事項を守らなければならない。\n\n1. 手袋を着用すること。\n2. 火気を使用しないこと。": [
        "obligation 着用 subjects=作業者",
        "prohibition 使用 subjects=作業者",
    ],
    "利用者は、次の行為をしてはならない。\n\n・喫煙\n・花火を打ち上げること": [
        "prohibition 喫煙 subjects=利用者",
        "prohibition 打ち上げる objects=花火",
    ],
    "車は、停車することができる。\n\n(1) 左端に沿うこと。": ["permission 停車", "obligation 沿う"],
    "| 信号 | 意味 |\n|---|---|\n| 赤 | 船は、入港してはならないこと。 |": [
        "prohibition 入港 subjects=船 conditions=赤"
    ],
    # English
    "Riders who carry loads mustn't overtake or turn on a bridge unless directed.": [
        "prohibition overtake subjects=rider places=bridge exceptions=directed",
        "prohibition turn subjects=rider places=bridge exceptions=directed",
    ],
    "No person shall moor a boat in the channel.": [
        "prohibition moor subjects=person objects=boat"
    ],
    "Helmets must be worn by all visitors.": ["obligation wear subjects=visitor objects=helmet"],
    "Smoking in the workshop is not permitted.": ["prohibition smoke places=workshop"],
    "It is illegal for a tenant to sublet the flat.": ["prohibition sublet subjects=tenant"],
    "If you have to stop, avoid blocking the gate.": ["discouragement block objects=gate"],
    "Ships must not anchor. However, they may anchor in a storm.": [
        "prohibition anchor",
        "permission anchor subjects=ship",
    ],
    "Smoke alarms can fail, and you may need a spare.": [],
    "Guests should not:\n\n- feed the animals\n- light fires": [
        "discouragement feed subjects=guest",
        "discouragement light",
    ],
    "You must not park on\n\n- a bridge\n- a pavement, except in an emergency": [
        "prohibition park places=bridge exceptions=",
        "prohibition park places=pavement",
    ],
}


@pytest.mark.parametrize("text", CASES)
def test_rules(facts_of, text):
    rules = [rule for facts in facts_of(text) for rule in facts.rules]
    expected = [case.split() for case in CASES[text]]
    assert [[rule.modality, rule.action.label] for rule in rules] == [e[:2] for e in expected]
    for rule, (_, _, *parts) in zip(rules, expected, strict=True):
        for name, values in (part.split("=") for part in parts):
            found = sorted(getattr(rule, name), key=lambda part: part.start)
            assert ";".join(getattr(p, "label", None) or p.text for p in found) == values


SUBCLASSES = {
    "のこぎり、ドリルその他の工具は、棚に戻すこと。": "ドリル<工具 のこぎり<工具",
    "客船その他の省令で定める船は、届け出ること。": "",
    "学校その他の教育のための施設に置く。": "学校<施設",
    "病気その他の理由により休むことができる。": "",
    "「果物」とは、りんご及び梨をいい、トマトを含まない。": "りんご<果物 梨<果物",
    "「果物」とは、りんご及び梨をいい、洋梨を除く。": "りんご<果物",
    "「果物」とは、りんご及び梨をいい、メロンを含む。": "りんご<果物 梨<果物 メロン<果物",
    "一　花壇　花を育てるため石又は板その他これに類する物によって区画された庭の部分をいう。": "",
    "一　家畜　牛、馬及び豚をいう。": "牛<家畜 馬<家畜 豚<家畜",
}


@pytest.mark.parametrize("text", SUBCLASSES)
def test_subclasses(facts_of, text):
    links = [link for facts in facts_of(text) for link in facts.subclasses if link.basis != "model"]
    assert {f"{k.sub.label}<{k.super.label}" for k in links} == set(SUBCLASSES[text].split())


def test_a_name_fused_with_its_definition_is_no_term(facts_of):
    [facts] = facts_of("一　車両自動車、バス及びトラックをいう。")
    labels = [tag.term.label for tag in facts.tags]
    assert "バス" in labels and "車両自動車" not in labels


def test_a_long_sentence_is_read_to_its_end(facts_of):
    text = "車は、" + "歩道、車道、" * 4000 + "トンネルで駐車してはならない。"
    [facts] = facts_of(text)
    assert [(rule.modality, rule.action.label) for rule in facts.rules] == [("prohibition", "駐車")]
    assert "駐車" in [tag.term.label for tag in facts.tags]


PIECES = "車 運転者 は を に の で が 、 。 ( ) 「 」 とき 次の 停止 し て ない てはならない ましょう こと ただし 30 m 以内 又は など とは をいう \n\n- | a 第一条"

WORDS = "you drivers must not may be stop park parked the a on in of to and or , . : ; ( ) if unless who is no such as 30 m following do never means for illegal avoid \n\n-"


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES.split(" ")), max_size=25).map("".join)
    | st.lists(st.sampled_from(WORDS.split(" ")), max_size=20).map(" ".join)
)
def test_any_text_gives_facts_inside_it(facts_of, text):
    for facts in facts_of(text):
        spans = [*(t.term for t in facts.tags), *(r.action for r in facts.rules), *facts.quantities]
        assert all(facts.start <= span.start < span.end <= facts.end for span in spans)
