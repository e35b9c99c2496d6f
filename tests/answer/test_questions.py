import pytest

from kgbuild import KgbuildError
from kgbuild.answer.questions import read_questions

A, B = "車は、止まってよい。", "You may park, briefly."


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_questions(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", f'{{"id": "1", "statement": "{A}", "answer": true}}\r\n\r\n{{"id": "2", "statement": "{B}", "answer": "false"}}'),
        ("q.JSON", f'[{{"Statement": "{A}", "answer": true}},\n{{"Statement": "{B}", "answer": false}}]'),
        ("q.CSV", f'番号,問題文,正解\r\n1,{A},○\r\n2,"{B}",×\r\n,,\r\n'),
        ("q.csv", f"Answer;Statement;ID\nTRUE;{A};1\nFALSE;{B};2\n"),
        ("q.csv", f'1,{A},〇\n2, "{B}",ｘ\n'),
        ("q.csv", f'Quiz 1,,\n\nid,statement,answer\n1,{A},○\n2,"{B}",×\n'),
        ("q.csv", f"sep=;\nid;statement;answer\n1;{A};○\n2;{B};×\n"),
        ("q.tsv", f"{A}\t○\n{B}\t×\n"),
    ],
)  # fmt: skip
def test_files_as_people_save_them(tmp_path, name, text, encoding):
    questions = read(tmp_path, name, text, encoding)
    assert [question[:3] for question in questions] == [("1", A, True), ("2", B, False)]


def test_a_text_file_has_a_statement_on_each_line(tmp_path):
    assert [q[:2] for q in read(tmp_path, "q.txt", f"{A}\r\n\r\n {B}")] == [("1", A), ("3", B)]


def test_a_bad_line_keeps_its_place_and_spares_the_others(tmp_path):
    text = f'{{"id": 7, "statement": "{A}"}}\n{{oops\n{{"id": "x", "statement": " "}}\n{{"id": 9}}\n"{B}"'
    questions = read(tmp_path, "q.jsonl", text)
    assert [(q.id, q.statement) for q in questions] == [
        (7, A),
        ("2", ""),
        ("x", ""),
        (9, ""),
        ("5", B),
    ]
    assert "q.jsonl:2: Not JSON" in questions[1].error
    assert "no words" in questions[2].error


def test_an_unquoted_comma_does_not_cut_a_statement(tmp_path):
    [question] = read(tmp_path, "q.csv", f"id,statement\n1,{B}\n")
    assert "double quotes" in question.error


def test_a_file_with_only_a_header_is_refused(tmp_path):
    with pytest.raises(KgbuildError, match="no statement"):
        read(tmp_path, "q.csv", "id,statement\n")


@pytest.mark.parametrize(
    ("name", "text", "statements"),
    [
        ("q.csv", 'id,statement\n1,"You may park\n2,Stop here\n', ["You may park", "Stop here"]),
        ("q.csv", "id,type,statement\n1,text,Stop here\n", ["Stop here"]),
        ("q.csv", "In fog, you must slow down.\nStop here\n", ["", "Stop here"]),
        ("q.tsv", "In fog, you must slow down.\n", ["In fog, you must slow down."]),
        ("q.csv", "1,Stop here,true,\n", ["Stop here"]),
        ("q.jsonl", '{"id": "\\ud83d", "statement": "Stop \\ud83d"}', ["Stop ?"]),
    ],
)
def test_no_statement_is_cut_or_swallowed(tmp_path, name, text, statements):
    assert [question.statement for question in read(tmp_path, name, text)] == statements
