"""What the draft does, and saving it. The panel beside an edit shows the first three of these pages."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from fastapi import Response

from kbshell.analysis.checking import Problem
from kbshell.authoring.draft import Refused
from kbshell.authoring.items.example_item import answers_in, example_key
from kbshell.authoring.items.fields import ANSWER, CELL
from kbshell.authoring.preview import Shift
from kbshell.authoring.saving import history
from kbshell.consulting.consultation import Consultation
from kbshell.errors import Error
from kbshell.model.questions import Answer
from kbshell.presentation.document import Document
from kbshell.presentation.language import date_words, say, shortened
from kbshell.presentation.wording.editing_words import by_kind, effects_document, tests_sentence
from kbshell.presentation.wording.verdict_words import brief_verdict_document
from kbshell.web.workbench.controls import controls
from kbshell.web.workbench.desk import Desk, Handler

THAT_TRAIN = ("effects", "try", "check", "tests", "save")
_MOST_LINKS = 12


class Finding(NamedTuple):
    """`places` are links, by their addresses. `example` is the address at which to try the answers that show it."""

    text: str
    places: Mapping[str, str]
    example: str


def effects(desk: Desk) -> Response:
    return desk.page("effects.html", **_effects(desk))


def trial(desk: Desk) -> Response:
    """The answers are in the address, so that nothing is kept of them."""
    questions, given = desk.draft.form.questions, desk.query
    if desk.asked("normal"):
        usual = {ANSWER + questions[q].id: questions[q].write(answer) for q, answer in questions.usual.items()}
        given = usual | {name: value for name, value in given.items() if value}
    values: dict[str, Any] = {"signs": controls(questions, given, ANSWER, "one answer"), "verdict": None}
    try:
        if answers := answers_in(questions, given):
            consultation = Consultation(desk.draft.revision.edition, "settled")
            consultation.answer_all(answers)
            verdict = consultation.verdict()
            values |= {
                "verdict": brief_verdict_document(verdict),
                "next_question": consultation.next_question(),
                "as_test": with_answers(desk, "test", ANSWER, answers, category=verdict.category or ""),
                "as_reference": with_answers(desk, "reference", CELL, answers, category=verdict.category or ""),
            }
    except Error as error:
        values["fault"] = desk.worded(error)
    return desk.page("try.html", **values)


def check(desk: Desk) -> Response:
    """Categories that merely aren't described yet are work to do, and not errors."""
    found, waiting = desk.draft.check(), desk.draft.definition.without_examples
    errors, warnings = (
        [each for each in problems if each.category not in waiting] for problems in (found.errors, found.warnings)
    )
    return desk.page(
        "check.html",
        tally=tests_sentence(found.tests) if found.tests else "",
        errors=list(_findings(desk, errors)),
        warnings=list(_findings(desk, warnings)),
        counts=(len(errors), len(warnings)),
        waiting=[each.category for each in found.errors + found.warnings if each.category in waiting],
        proposals=[(each, with_answers(desk, "try", ANSWER, each.answers)) for each in found.proposals],
    )


def before_saving(desk: Desk, problem: Error | None = None) -> Response:
    refused, switch = [], ""
    try:
        desk.draft.validate()
    except Refused as error:
        refused, switch, problem = list(_findings(desk, error.problems)), error.switch, None
    return desk.page(
        "save.html",
        problem,
        refused=refused,
        switch=switch,
        unsaved_parts=desk.workshop.unsaved_parts(desk.part),
        **_effects(desk),
    )


def save(desk: Desk) -> Response:
    try:
        desk.workshop.save(desk.part, desk.posted("version"))
    except Error as error:
        return before_saving(desk, error)
    with suppress(Error):  # A part may be saved before its whole is ready.
        desk.store.latest()
    return desk.go(desk.address(), notice="saved")


def saves(desk: Desk, problem: Error | None = None) -> Response:
    return desk.page("history.html", problem, saves=history(desk.shared.folder), date_words=date_words)


def undo_save(desk: Desk) -> Response:
    try:
        desk.shared.undo_save(desk.posted("save"))
    except Error as error:
        return saves(desk, error)
    return desk.go(desk.address("history"), notice="undone")


def step(desk: Desk) -> Response:
    """Undo or redo an unsaved edit."""
    (desk.shared.redo if desk.posted("redo") else desk.shared.undo)(desk.posted("version"))
    return desk.go(desk.posted("then"))


def settle(desk: Desk) -> Response:
    desk.shared.settle(desk.posted("aside").split(), insist=bool(desk.posted("insist")))
    return desk.go(desk.posted("then"))


def with_answers(desk: Desk, page: str, prefix: str, answers: Mapping[str, Answer], **more: str) -> str:
    """The address of a page whose controls start with these answers. Any that is no plain answer is left out."""
    questions = desk.draft.form.questions
    taken = questions.take_over(answers, lambda _: "")
    return desk.address(
        page, **more, **{prefix + id: questions.named(id).write(answer) for id, answer in taken.items()}
    )


def _effects(desk: Desk) -> dict[str, Any]:
    def name(shift: Shift) -> str:
        return ", ".join(filter(None, [shift.subject, date_words(shift.date[:10])]))

    def address_of(link: str) -> str:
        kind, _, which = link.partition("/")
        if kind == "test":
            return desk.address("test", key=example_key("test", desk.draft, int(which)))
        return desk.address("consultation", part="", name=which)

    document: Document = effects_document(desk.draft.preview(settling=False), name) if desk.state.journal.edits else []
    return {"effects": document, "address_of": address_of}


def _findings(desk: Desk, problems: list[Problem]) -> Iterator[Finding]:
    for first, more in by_kind(problems):
        for problem in first:
            example = with_answers(desk, "try", ANSWER, problem.example) if problem.example else ""
            text = desk.workshop.without_paths(problem.message)
            yield Finding(text, dict(islice(_places(desk, problem), _MOST_LINKS)), example)
        if more:
            yield Finding(more, {desk.address("tests"): say("Tests")} if first[0].kind == "test" else {}, "")


def _places(desk: Desk, problem: Problem) -> Iterator[tuple[str, str]]:
    form, references = desk.draft.form, desk.draft.definition.references
    for at in map(references.lines.index, problem.rows):
        label = say(
            "{category}, row {row}", category=form.categories[references.categories[at]], row=references.lines[at]
        )
        yield desk.address("reference", key=references.ids[at]), label
    for id in problem.questions:
        yield desk.address("question", key=id), shortened(form.questions.named(id).text)
    if problem.category:
        yield desk.address("reference", category=problem.category), say("Describe it")
    if problem.test:
        yield desk.address("test", key=example_key("test", desk.draft, problem.test)), say("Open the test")
    if problem.kind in ("rules", "overridden") or "line" in problem.cause.details:
        yield desk.address("settings", at="rules"), say("Rules")
    if problem.kind == "gap":
        yield with_answers(desk, "reference", CELL, problem.example), say("Make it a reference")


PAGES: dict[str, Handler] = {"effects": effects, "try": trial, "check": check, "save": before_saving, "history": saves}
ACTIONS: dict[str, Handler] = {"save": save, "history": undo_save, "step": step, "settle": settle}
