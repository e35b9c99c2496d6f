from kgbuild.markup import Link, Markup, Mention
from kgbuild.scores import Error, Score, score

A, B, C = Mention(0, 1, "X"), Mention(1, 2, "Y"), Mention(2, 3, "Y")
GOLD = Markup("abc", (A, B, C), (Link(0, 1, "r"), Link(1, 2, "r")))


class Guesser:
    def predict(self, texts):
        return [Markup("abc", (Mention(0, 1, "Y"), B), (Link(0, 1, "r"),))]

    def link(self, sentences):
        return [Markup("abc", (A, B, C), (Link(0, 1, "r"), Link(2, 1, "r")))]


def test_a_term_needs_its_type_and_a_link_its_direction():
    tasks = score(Guesser(), [GOLD])
    assert [task.overall for task in tasks.values()] == [
        Score(1, 2, 3),
        Score(1, 2, 2),
        Score(1, 1, 2),
    ]
    assert tasks["terms"].labels == {"Y": Score(1, 2, 2), "X": Score(0, 0, 1)}
    assert tasks["terms"].overall.f1 == 0.4


def test_errors_are_named_by_kind():
    tasks = score(Guesser(), [GOLD])
    assert tasks["terms"].errors == [
        Error("wrong label", "X", "Y", 1, "a"),
        Error("missed", "Y", "", 1, "c"),
    ]
    assert tasks["links given terms"].errors == [Error("reversed", "r", "r", 1, "b → c")]
