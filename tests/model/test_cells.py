"""Reading and writing the cells of references."""

import random

import pytest

from kbshell.errors import AnswerError
from kbshell.model.cell import Cell
from kbshell.model.cell_text import read_cell, write_cell
from kbshell.model.questions import Question

WET = Question("wet", "Wet?")
COLOUR = Question("colour", "Colour?", "choice", choices=("red", "white", "sky blue", "black, dull"))
OFTEN = Question("often", "How often?", "choice", choices=("never", "sometimes", "5-12", "NA", "any"), ordered=True)
AGE = Question("age", "Age?", "number", unit="kg", min=-50, max=120)


@pytest.mark.parametrize(
    ("question", "texts", "written"),
    [
        (WET, ["usually", "Usually yes", "обычно да", "yes (usually)", " usually  Y "], "usually yes"),
        (WET, ["never", "никогда"], "never yes"),
        (WET, ["any", "*", "-", "—", "неважно", "Любой"], "any"),
        (WET, ["?", "not sure", "не знаю"], "don't know"),
        (WET, ["", " "], ""),
        (
            COLOUR,
            ["red|white", "Red or white", "red; white", "red,white", "red/white", "red или white", '"red","white"'],
            "red | white",
        ),
        (COLOUR, ["red, black, dull", "red | black, dull"], "red | black, dull"),
        (COLOUR, ["not red", "не red", "anything but red", "not(red)"], "not red"),
        (COLOUR, ["rarely not sky blue", "редко не sky blue"], "rarely not sky blue"),
        (OFTEN, ["sometimes"], "sometimes"),
        (OFTEN, ["never | sometimes", "<=sometimes", "never..sometimes", "<5-12"], "never | sometimes"),
        (OFTEN, ["sometimes NA"], "sometimes NA"),
        (OFTEN, ["*", "-"], "*"),
        (
            AGE,
            ["10..20", "10-20", "10 – 20 kg", "[10..20]", "from 10 to 20", "between 10 and 20", "от 10 до 20"],
            "10..20",
        ),
        (AGE, ["[18..65)", "[18..65["], "[18..65)"),
        (AGE, [">=65", "≥ 65", "65+", "65 or more", "at least 65"], ">=65"),
        (AGE, ["<18", "under 18", "меньше 18"], "<18"),
        (AGE, ["-5--1,5", "-5..-1.5"], "-5..-1.5"),
        (AGE, ["always <0 or >100"], "always <0 | >100"),
        (AGE, ["not (2..3)", "not ((2..3))"], "not (2..3)"),
        (AGE, ["1,5", "1.5 kg"], "1.5"),
    ],
)
def test_spellings_of_one_cell(question, texts, written):
    assert {write_cell(question, read_cell(question, text)) for text in texts} == {written}


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [("10..20", [10, 20], [9.99, 20.01]), ("(10..20)", [10.01, 19.99], [10, 20]), ("not 7", [6.99, 7.01], [7])],
)
def test_the_ends_of_a_range_are_exact(text, inside, outside):
    cell = read_cell(AGE, text)
    question = AGE.with_ends(cell.ends)
    met = [number for number in inside + outside if cell.states(question)[question.state(float(number))]]
    assert met == inside


@pytest.mark.parametrize(
    ("question", "text", "said"),
    [
        (WET, "usualy yes", 'Did you mean "usually yes"?'),
        (WET, "often", 'Did you mean "usually yes"?'),
        (COLOUR, "red/whte", 'Did you mean "red | white"?'),
        (COLOUR, "usually red, sometimes white", "only once how often"),
        (AGE, "under 1,000", "could be 1000 or 1.000"),
        (COLOUR, "red..white", "needs `ordered = true`"),
        (COLOUR, "purple", "Use red, white, sky blue"),
        (WET, "not yes or no", "no answer could meet"),
        (AGE, "20..10", "no answer could meet"),
        (AGE, ">200", "no answer could meet"),
        (AGE, "200", "out of range"),
        (AGE, "1,234", "could be 1234 or 1.234"),
        (AGE, "1/2", '"1/2"'),
        (AGE, "usually 120/80", '"usually 120/80"'),
    ],
)
def test_an_unreadable_cell_gets_its_likely_meaning(question, text, said):
    with pytest.raises(AnswerError) as caught:
        read_cell(question, text)
    assert said in str(caught.value)


@pytest.mark.parametrize("seed", range(30))
def test_what_is_written_reads_back_whatever_the_options_are_called(seed):
    rng = random.Random(seed)
    awkward = [
        "a",
        "b",
        "not a",
        "a | b",
        "a, b",
        "a or b",
        "usually",
        "usually a",
        "never",
        "any",
        "*",
        "1",
        "1-2",
        "NA",
    ]
    question = Question("q", "Q?", "choice", choices=tuple(rng.sample(awkward, 6)), ordered=seed % 2 == 0)
    for _ in range(40):
        frequency = rng.choice(["", "", "usually", "always", "never", "sometimes", "rarely"])
        cell = Cell(tuple(rng.sample(question.choices, rng.randint(1, 3))), frequency, rng.random() < 0.3)
        assert read_cell(question, write_cell(question, cell)) == cell


def test_a_number_takes_its_unit_and_keeps_to_its_limits():
    heat = Question("heat", "Heat?", "number", unit="°C", min=0, max=45, bands=(18,))
    assert [heat.read(text) for text in ("21 °C", "21°c", "21 C", "21", "45")] == [21, 21, 21, 21, 45]
    with pytest.raises(AnswerError, match=r"out of range. Use a number from 0 to 45 \(°C\)"):
        heat.read("46")
    assert not heat.accepts("70 °F")
