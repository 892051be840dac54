"""References, previews and checks in words."""

import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from kbshell.analysis.checking import Check, Problem
from kbshell.analysis.testing import Tested
from kbshell.authoring.preview import Preview, Shift
from kbshell.model.outcome import Outcome
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.references import Reference
from kbshell.presentation.document import Document, Heading, Table, Text, bullet, percent, remark
from kbshell.presentation.language import later, rows_phrase, say, say_n
from kbshell.presentation.wording.answer_words import and_more, answer_set, brief, outcome_words
from kbshell.presentation.wording.training_words import off_scale_document

_MOST_SHIFTS = 8
_MOST_OF_A_KIND = 10
_LEAST_SHOWN_SHARE = 0.001


def references_document(questions: Questionnaire, references: list[Reference]) -> Document:
    """Complete answer sets are a table, and descriptions a list of what each says."""

    def row(reference: Reference) -> list[str]:
        return [
            f"{reference.row} {reference.name}",
            reference.category,
            *map(brief, questions, reference.answers.values(), strict=True),
        ]

    def described(reference: Reference) -> Document:
        priority = "" if reference.priority is None else say("priority {number:g}", number=reference.priority)
        aside = ", ".join(filter(None, [reference.name, priority]))
        title = Text(say("Row {row}:", row=reference.row), reference.category, aside and f"({aside})")
        return [title, Text(answer_set(questions, reference.answers), depth=1)]

    if not references:
        return [Text(say("There are no references."))]
    if any("" in reference.answers.values() or reference.priority is not None for reference in references):
        return [block for reference in references for block in described(reference)]
    return [Table([say("row"), say("category"), *(question.id for question in questions)], list(map(row, references)))]


def _by_file(shift: Shift) -> str:
    return f"{shift.which} ({shift.subject})" if shift.subject else shift.which


def preview_document(preview: Preview) -> Document:
    return [Heading(say("The edit: {edits:and 6}", edits=dict.fromkeys(preview.edits))), *effects_document(preview)]


def effects_document(preview: Preview, name: Callable[[Shift], str] = _by_file) -> Document:
    """`name` is what a consultation is called. A test links to "test/ROW", and a consultation to
    "consultation/NAME"."""
    share = say("under 0.1%") if 0 < preview.share < _LEAST_SHOWN_SHARE else percent(preview.share)
    past, cases = preview.consultations, preview.cases_changed
    broken, mended = [shift for shift in past if shift.breaks], [shift for shift in past if shift.mends]
    others = [shift for shift in past if not (shift.mends or shift.breaks)]

    def consultations(title: str, shifts: list[Shift]) -> Document:
        lines = [_shift(shift, name(shift), f"consultation/{shift.which}") for shift in shifts[:_MOST_SHIFTS]]
        return _cut_short(title, len(shifts), lines)

    return [
        *_tests(preview),
        *consultations(
            say_n("It breaks {n:,} past consultation:", "It breaks {n:,} past consultations:", len(broken)), broken
        ),
        *consultations(
            say_n("It mends {n:,} past consultation:", "It mends {n:,} past consultations:", len(mended)), mended
        ),
        Text(
            say("Answer sets that get another result:"),
            share if preview.exact else say("about {share}", share=share),
            marker="-",
            depth=1,
        ),
        *consultations(
            say_n("{n:,} saved consultation would change:", "{n:,} saved consultations would change:", len(others)),
            others,
        ),
        *[bullet(say("No saved consultation would change."))] * (not past),
        *_cut_short(
            say_n("{n:,} case would change:", "{n:,} cases would change:", cases),
            cases,
            [_shift(shift, _by_file(shift)) for shift in preview.cases[:_MOST_SHIFTS]],
        ),
        *off_scale_document(preview.off_scale),
    ]


def _tests(preview: Preview) -> Document:
    def named(title: str, results: list[Tested]) -> Document:
        return _cut_short(title, len(results), list(map(_test_result, results[:_MOST_SHIFTS])))

    if preview.tests_fault:
        return [bullet(say("The tests can't be run. {cause}", cause=preview.tests_fault))]
    document = named(say_n("It breaks {n:,} test:", "It breaks {n:,} tests:", len(preview.breaks)), preview.breaks)
    document += named(say_n("It mends {n:,} test:", "It mends {n:,} tests:", len(preview.mends)), preview.mends)
    return document or [bullet(say("It mends no test, and breaks none."))] * bool(preview.tests)


def _test_result(test: Tested) -> Text:
    which = f"{rows_phrase([test.row])} ({test.name})" if test.name else rows_phrase([test.row])
    expected = Outcome(test.expected, []).message
    sentence = (
        later("{which} now gets {expected}") if test.passed else later("{which} expects {expected}, and gets {gets}")
    )
    return Text(
        say(sentence, which=which, expected=expected, gets=outcome_words(test)), depth=3, link=f"test/{test.row}"
    )


def _shift(shift: Shift, which: str, link: str = "") -> Text:
    sentence = (
        later("{which}: {before} becomes {after}") if shift.after else later("{which}: {before} is no longer settled")
    )
    if shift.actual and shift.before == shift.after:
        sentence = (
            later("{which}: {actual} is now named too")
            if shift.mends
            else later("{which}: {actual} is no longer named too")
        )
    before, after = outcome_words(shift.before), shift.after and outcome_words(shift.after)
    return Text(
        say(sentence, which=which, before=before, after=after, actual=shift.actual and shift.actual.category),
        depth=3,
        link=link,
    )


def _cut_short(title: str, count: int, first: list[Text]) -> Document:
    """Nothing, if there are none."""
    return [bullet(title), *first, *and_more(count - len(first), depth=3)] if count else []


def undo_hint(kb: str | Path) -> str:
    return say("To take it back: kbshell refs undo {kb}", kb=shlex.quote(str(kb)))


def by_kind(problems: list[Problem]) -> Iterator[tuple[list[Problem], str]]:
    """The first few of each kind, and a line about the rest if there are any."""
    for kind in dict.fromkeys(problem.kind for problem in problems):
        alike = [problem for problem in problems if problem.kind == kind]
        rest = len(alike) - _MOST_OF_A_KIND
        yield alike[:_MOST_OF_A_KIND], say("and {n:,} more like these", n=rest) if rest > 0 else ""


def problems_document(questions: Questionnaire, problems: list[Problem]) -> Document:
    document: Document = []
    for first, more in by_kind(problems):
        for problem in first:
            document.append(bullet(problem.message))
            if problem.example and problem.kind not in ("gap", "overlap"):  # Those have theirs in words.
                document.append(remark(answer_set(questions, problem.example), depth=3))
        if more:
            document.append(Text(more, depth=2))
    return document


def tests_sentence(tests: list[Tested]) -> str:
    passed = sum(test.passed for test in tests)
    return say_n("{passed:,} of {n:,} test passes", "{passed:,} of {n:,} tests pass", len(tests), passed=passed)


def check_document(check: Check) -> Document:
    questions, errors, warnings = check.form.questions, check.errors, check.warnings
    document: Document = [
        *([Heading(tests_sentence(check.tests))] if check.tests else []),
        Heading(say_n("{n:,} error", "{n:,} errors", len(errors)) if errors else say("No errors")),
        *problems_document(questions, errors),
        Heading(say_n("{n:,} warning", "{n:,} warnings", len(warnings)) if warnings else say("No warnings")),
        *problems_document(questions, warnings),
    ]
    if check.proposals:
        document.append(Heading(say("Worth labelling next (press p in the editor)")))
    for proposal in check.proposals:
        title = later("A tie between {between:and}:") if proposal.tied else later("A close call between {between:and}:")
        document += [
            bullet(say(title, between=proposal.between)),
            remark(answer_set(questions, proposal.answers), depth=3),
        ]
    return document
