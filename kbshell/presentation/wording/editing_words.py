"""References, previews and checks in words."""

from collections.abc import Mapping

from kbshell.analysis.checking import Check, Problem
from kbshell.authoring.draft import Reference
from kbshell.authoring.preview import Preview, Shift
from kbshell.errors import counted, listed
from kbshell.model.definition import Form
from kbshell.model.questions import Answer
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Document, Heading, Table, Text, percent
from kbshell.presentation.wording.training_words import off_scale_document
from kbshell.presentation.wording.verdict_words import outcome

_MOST_SHIFTS, _MOST_OF_A_KIND = 8, 10


def brief(form: Form, id: str, answer: Answer) -> str:
    return "?" if answer == DONT_KNOW else form.question(id).write(answer)


def answer_set(form: Form, answers: Mapping[str, Answer]) -> str:
    """An answer set on as few lines as can be. Many noes are summed up."""
    many = sum(answer == "no" for answer in answers.values()) > 8
    shown = [f"{id}={brief(form, id, answer)}" for id, answer in answers.items() if not (many and answer == "no")]
    return ", ".join([*shown, "all others no"] if many else shown)


def references_document(form: Form, references: list[Reference]) -> Document:
    def row(reference: Reference) -> list[str]:
        answers = (brief(form, id, answer) for id, answer in reference.answers.items())
        return [f"{reference.row} {reference.name}", reference.category, *answers]

    if not references:
        return [Text("There are no references.")]
    return [Table(["row", "category", *(question.id for question in form.questions)], list(map(row, references)))]


def preview_document(preview: Preview) -> Document:
    share = percent(preview.share) if preview.share >= 0.001 or not preview.share else "under 0.1%"
    document: Document = [
        Heading(f"The edit: {listed(dict.fromkeys(preview.edits), most=6)}"),
        Text("Answer sets that get another result:", share if preview.exact else f"about {share}", marker="-", depth=1),
        *_shifts("saved consultation", len(preview.consultations), preview.consultations),
    ]
    if preview.cases_changed:
        document += _shifts("case", preview.cases_changed, preview.cases)
    return document + off_scale_document(preview.off_scale)


def _shifts(noun: str, count: int, shifts: list[Shift]) -> Document:
    said = f"{counted(count, noun)} would change:" if count else f"No {noun} would change."
    document: Document = [Text(said, marker="-", depth=1)]
    for shift in shifts[:_MOST_SHIFTS]:
        after = f"becomes {outcome(shift.after.category, shift.after.tied)}" if shift.after else "is no longer settled"
        about = f"{shift.which} ({shift.subject})" if shift.subject else shift.which
        document.append(Text(f"{about}: {outcome(shift.before.category, shift.before.tied)} {after}", depth=3))
    return document + [Text(f"and {count - _MOST_SHIFTS:,} more", depth=3)] * (count > _MOST_SHIFTS)


def problems_document(form: Form, problems: list[Problem]) -> Document:
    document: Document = []
    for kind in dict.fromkeys(problem.kind for problem in problems):
        alike = [problem for problem in problems if problem.kind == kind]
        for problem in alike[:_MOST_OF_A_KIND]:
            document.append(Text(problem.message, marker="-", depth=1))
            if problem.example:
                document.append(Text(answer_set(form, problem.example), depth=3, tone="quiet"))
        document += [Text(f"and {len(alike) - _MOST_OF_A_KIND:,} more like these", depth=2)] * (
            len(alike) > _MOST_OF_A_KIND
        )
    return document


def check_document(check: Check) -> Document:
    form = check.form
    document: Document = []
    for noun, problems in (("error", check.errors), ("warning", check.warnings)):
        document += [
            Heading(counted(len(problems), noun) if problems else f"No {noun}s"),
            *problems_document(form, problems),
        ]
    if check.proposals:
        document.append(Heading("Worth labelling next (press p in the editor)"))
    for proposal in check.proposals:
        document.append(
            Text(
                f"{'A tie' if proposal.tied else 'A close call'} between {listed(proposal.between)}:",
                marker="-",
                depth=1,
            )
        )
        document.append(Text(answer_set(form, proposal.answers), depth=3, tone="quiet"))
    return document
