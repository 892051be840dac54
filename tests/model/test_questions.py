import numpy as np
import pytest
from support import DK

import kbshell
from kbshell.model.questions import Question

YES_NO = Question("a", "A?")
CHOICE = Question("b", "B?", "choice", choices=("none", "Medium rare", "4", "unknown"))
NUMBER = Question("c", "C?", "number", bands=(10.0, 20.5))


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("yes", ["y", "YES", " Yes ", "1", "1.0", "Да", "ja", "TRUE", 1, 1.0, True, np.True_]),
        ("no", ["n", "No", "0", "НЕТ", "nein", 0, False]),
        (DK, ["?", "Don’t Know", "DK", "0.5", "0,5", "не  знаю", "N/A", "", None, 0.5, float("nan")]),
    ],
)
def test_yes_no_and_dont_know_have_many_spellings(expected, spellings):
    assert {YES_NO.read(spelling) for spelling in spellings} == {expected}


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (YES_NO, "maybe"),
        (YES_NO, "2"),
        (YES_NO, "none"),
        (CHOICE, "rare"),
        (NUMBER, "inf"),
        (NUMBER, "1e999"),
        (NUMBER, "1,234"),
    ],
)
def test_anything_else_is_refused(question, text):
    with pytest.raises(kbshell.AnswerError, match=text):
        question.read(text)


def test_an_option_comes_before_a_built_in_word():
    assert [CHOICE.read(text) for text in ("NONE", "medium  rare", 4.0, "4,0", "Unknown", "n/a")] == [
        *("none", "Medium rare", "4", "4", "unknown", DK)
    ]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("35,5", 35.5),
        ("1.234", 1.234),
        ("1 234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1.234,5", 1234.5),
        ("0,125", 0.125),
        ("−2", -2),
    ],
)
def test_numbers_are_read_as_people_write_them(text, number):
    assert NUMBER.read(text) == number


@pytest.mark.parametrize("decimal", ["", ".", ","])
def test_a_written_number_reads_back(decimal):
    question = Question("c", "C?", "number", decimal=decimal)
    for number in (1.234, 1234.0, -0.5, 1e-9, 1e22):
        assert question.read(question.write(number)) == question.read(number) == number


def test_a_number_has_an_option_in_each_band():
    assert [NUMBER.state(option) for option in NUMBER.options] == [1, 2, 3]
    assert [NUMBER.label(NUMBER.state(n)) for n in (9.0, 10.0, 20.5)] == [
        "under 10",
        "10 to under 20.5",
        "20.5 or more",
    ]
