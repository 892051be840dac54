"""The controls for one question's cell or answer, and the text that they come to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from starlette.datastructures import FormData

from kbshell.authoring.items.fields import Fields, cell_field
from kbshell.errors import Error
from kbshell.model.cell import ANY, BLANK, Cell, Frequency
from kbshell.model.cell_text import FREQUENCIES, is_cell, read_cell, write_cell
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import Question
from kbshell.model.ranges import Range
from kbshell.model.words import DONT_KNOW, NO, YES
from kbshell.presentation.wording.answer_words import cell_words

Manner = Literal["description", "real answers", "one answer"]
"""Any cell; a cell that doesn't say how often, as a normal answer or a premise is; and a plain answer."""

_YES_NO_CELLS = (
    *(Cell((answer,), often) for often in ("", "usually", "always", "sometimes") for answer in (YES, NO)),
    Cell((YES,), "rarely"),
    ANY,
    Cell((DONT_KNOW,)),
)


@dataclass(frozen=True)
class Control:
    """A list to `pick` from, options to `tick`, the two ends of a `range`, or `text` for what those can't show.

    `options` are values with their labels. The parts of the last two shapes are posted as NAME:PART.
    """

    name: str
    question: Question
    shape: Literal["pick", "tick", "range", "text"]
    text: str
    options: Mapping[str, str] = field(default_factory=dict)
    cell: Cell = BLANK
    says_how_often: bool = False

    @property
    def normal(self) -> str:
        return cell_words(self.question, self.question.normal)

    @property
    def ends(self) -> Range:
        return next((part for part in self.cell.parts if isinstance(part, Range)), Range(None, None))


def control(name: str, question: Question, text: str, manner: Manner) -> Control:
    typed = Control(name, question, "text", text, says_how_often=manner == "description")
    try:
        cell = read_cell(question, text)
    except Error:
        if text not in FREQUENCIES:
            return typed
        cell = Cell(frequency=FREQUENCIES[text])
    if question.takes_numbers:
        is_a_range = len(cell.parts) < 2 and all(isinstance(part, Range) for part in cell.parts)
        return replace(typed, shape="range", cell=cell) if is_a_range and manner != "one answer" else typed
    if manner == "one answer" or question.is_binary:
        answers = [*question.offered, *[DONT_KNOW] * (manner == "one answer")]
        cells = [*(_YES_NO_CELLS if manner == "description" else (Cell((each,)) for each in answers)), cell]
        options = {cell_field(question, each): cell_words(question, each) for each in cells if each != BLANK}
        return replace(typed, shape="pick", options=options)
    named = [*question.choices, *[DONT_KNOW] * (DONT_KNOW in cell.parts)]
    return replace(typed, shape="tick", options={each: question.shown(each) for each in named}, cell=cell)


def controls(questions: Questionnaire, fields: Fields, prefix: str, manner: Manner) -> list[Control]:
    return [control(prefix + each.id, each, fields.get(prefix + each.id, ""), manner) for each in questions]


def posted_cells(form: FormData, questions: Questionnaire, seen: Fields) -> dict[str, str]:
    """The text of each cell that was posted in parts. One for a question that has gone is left out."""
    cells = {}
    for name in (key.removesuffix(":shape") for key in form if key.endswith(":shape")):
        if (q := questions.positions.get(name.partition(".")[2])) is not None:
            cells[name] = _cell_text(form, name, questions[q], seen.get(name, ""))
    return cells


def _cell_text(form: FormData, name: str, question: Question, seen: str) -> str:
    """Between `any` and some answers, whichever is new holds."""

    def part(which: str) -> str:
        return str(form.get(f"{name}:{which}", "")).strip()

    often: Frequency = next((each for each in get_args(Frequency) if each == part("often")), "")
    ticked = tuple(map(str, form.getlist(f"{name}:is")))
    low, high = part("low"), part("high")
    has_answers = bool(ticked or low or high)
    if often == "any":
        if not (has_answers and seen == write_cell(question, ANY)):
            return write_cell(question, ANY)
        often = ""
    if not has_answers:
        return often if often and seen.partition(" ")[0] != often else ""
    if ticked:
        text = write_cell(question, Cell(ticked, often, bool(part("not"))))
    else:
        span = _range_text(question, low, high, bool(part("over")), bool(part("under")))
        text = " ".join(filter(None, [often, part("not") and "not", span]))
    with suppress(Error):  # The edit says what is wrong.
        return cell_field(question, read_cell(question, text))
    return text


def _range_text(question: Question, low: str, high: str, over: bool, under: bool) -> str:
    """A whole range that is typed in one box, such as 10-20, stands as it is."""
    if low and high:
        return f"{'(' if over else '['}{low}..{high}{')' if under else ']'}" if over or under else f"{low}..{high}"
    end = (">" if over else ">=") + low if low else ("<" if under else "<=") + high
    return end if is_cell(question, end) else low or high
