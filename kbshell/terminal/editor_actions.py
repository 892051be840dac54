"""What each key does in the editor. One table gives the bindings and the help on the screen."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from kbshell.authoring.draft import ChangedOnDisk, Draft, Refused
from kbshell.authoring.preview import Preview
from kbshell.authoring.saving import steps_to_save
from kbshell.authoring.typed_questions import question_from
from kbshell.model.cell import ANY, BLANK, Frequency
from kbshell.model.cell_text import read_cell
from kbshell.model.definition import METHODS, Mode
from kbshell.model.question_keys import FROM_THE_PART, key_text
from kbshell.model.questions import Question
from kbshell.model.references import Reference
from kbshell.model.words import DONT_KNOW, write_number
from kbshell.presentation.document import Block, Document, Heading, Table, Text
from kbshell.presentation.language import later, say, say_n, sentences
from kbshell.presentation.wording.editing_words import check_document, preview_document, problems_document
from kbshell.terminal.creation import KINDS_PROMPT
from kbshell.terminal.editor_grid import CATEGORY, FIRST_QUESTION, NAME, EditorGrid
from kbshell.terminal.prompts import Objection


@dataclass(frozen=True)
class Ask:
    """A line of text."""

    prompt: str
    default: str = ""
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Menu:
    """One of some keys. A document is shown in place of the grid."""

    choices: dict[str, str]
    document: Sequence[Block] = ()


class Leave(Exception):
    """Ends the editor."""


Script = Generator[Ask | Menu, str]
Body = Callable[[EditorGrid, str], Script | None]


@dataclass(frozen=True)
class Action:
    keys: tuple[str, ...]
    label: str
    help: str
    body: Body

    def script(self, grid: EditorGrid, key: str) -> Script:
        yield from self.body(grid, key) or ()


ACTIONS: list[Action] = []
_FAR = 10**9
_FREQUENCIES: tuple[Frequency, ...] = ("", "usually", "always", "sometimes", "rarely", "never")
_KEY_PROMPTS = {
    "normal": later("Its answer when nothing is wrong (empty for none):"),
    "ask_if": later("Ask it only after these answers, as in power = yes; remote = no:"),
    "cost": later("The effort of answering it, where an ordinary question costs 1:"),
    "help": later("Help to show with it:"),
    "options": later("Its options, in order, with semicolons. Add, remove or reorder:"),
    "ordered": later("Are its options in rising order? (yes or no)"),
    "unit": later("Its unit:"),
    "min": later("The least number that it takes:"),
    "max": later("The greatest number that it takes:"),
    "better": later("Which answers are better: yes, no, higher or lower (empty to infer it):"),
    "advice": later("What to do when this answer is the one to improve:"),
    "fixed": later("Is it an answer that can't be changed? (yes or no)"),
    "points": later("The points of its answers, in order, with semicolons:"),
}
_MOVES = {
    **{"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "tab": (0, 1), "s-tab": (0, -1)},
    **{"home": (0, -_FAR), "end": (0, _FAR), "c-home": (-_FAR, 0), "c-end": (_FAR, 0)},
}


def action[B: Body](*keys: str, label: str | None = None, help: str = "") -> Callable[[B], B]:

    def register(body: B) -> B:
        ACTIONS.append(Action(keys, keys[0] if label is None else label, help, body))
        return body

    return register


def _current(grid: EditorGrid) -> Reference:
    if grid.reference is None:
        raise Objection(say("There is no reference yet. Press a to add one."))
    return grid.reference


def _category(grid: EditorGrid, prompt: str) -> Generator[Ask, str, str]:
    """A category's name, or the start of just one."""
    form = grid.draft.form
    reply = yield Ask(prompt, options=form.categories.names)
    starts = [name for name in form.categories if reply and name.casefold().startswith(reply.casefold())]
    return form.categories.spelled(starts[0] if len(starts) == 1 else reply)


@action(*_MOVES, "pageup", "pagedown", label="")
def _move(grid: EditorGrid, key: str) -> None:
    grid.move(*_MOVES.get(key, (grid.page if key == "pagedown" else -grid.page, 0)))


@action("y", "n", "?", "Y", "N", "1", "0", label="y n ?", help=later("answer"))
def _answer(grid: EditorGrid, key: str) -> Script:
    question = grid.question
    if question and (question.is_binary or key == "?"):
        grid.draft.set_reference(_current(grid), {question.id: key})
        grid.move(columns=int(question is not grid.draft.form.questions[-1]))
    elif question:
        yield from _type(grid, key)


@action(" ", label="Space", help=later("next"))
def _cycle(grid: EditorGrid, _: str) -> None:
    if question := grid.question:
        answers = [DONT_KNOW, *question.options, *([] if grid.draft.definition.is_textbook else [""])]
        now = _current(grid).answers[question.id]
        at = question.state(now) if isinstance(now, float) else answers.index(now) if now in answers else 0
        grid.draft.set_reference(_current(grid), {question.id: answers[1 if now == "" else (at + 1) % len(answers)]})


@action("f", help=later("how often"))
def _how_often(grid: EditorGrid, _: str) -> None:
    if question := grid.question:
        cell = read_cell(question, _current(grid).answers[question.id])
        if not cell.parts:
            raise Objection(
                say("Give an answer first. Then f steps through usually, always, sometimes and the others.")
            )
        frequency = _FREQUENCIES[(_FREQUENCIES.index(cell.frequency) + 1) % len(_FREQUENCIES)]
        grid.draft.set_reference(_current(grid), {question.id: replace(cell, frequency=frequency)})


@action("*", "-", "backspace", label="* ⌫", help=later("any/blank"))
def _say_nothing(grid: EditorGrid, key: str) -> None:
    if question := grid.question:
        grid.draft.set_reference(_current(grid), {question.id: BLANK if key == "backspace" else ANY})
        grid.move(columns=int(key != "backspace" and question is not grid.draft.form.questions[-1]))


@action("enter", *"23456789<>[", label="Enter", help=later("type"))
def _type(grid: EditorGrid, key: str) -> Script:
    reference, question = _current(grid), grid.question
    if question:
        if reply := (
            yield Ask(
                question.text,
                key if len(key) == 1 else "",
                [*question.offered, DONT_KNOW, *_FREQUENCIES[1:], "not", "any"],
            )
        ):
            grid.draft.set_reference(reference, {question.id: reply})
            grid.move(columns=1)
    elif grid.column == CATEGORY:
        yield from _recategorise(grid, key)
    elif grid.column == NAME:
        grid.draft.set_reference(reference, name=(yield Ask(say("Its name:"), reference.name)))
    else:
        grid.draft.set_reference(reference, note=(yield Ask(say("A note on it:"), reference.note)))


@action("a", help=later("add"))
def _add(grid: EditorGrid, _: str) -> Script:
    category = yield from _category(grid, say("The new reference's category:"))
    grid.select(grid.draft.add_reference(category, {}), FIRST_QUESTION)


@action("d", help=later("duplicate"))
def _duplicate(grid: EditorGrid, _: str) -> None:
    old = _current(grid)
    name = old.name and say("{name} (copy)", name=old.name)
    grid.select(
        grid.draft.add_reference(
            old.category, old.answers, name, old.note, after=old, priority="" if old.priority is None else old.priority
        ),
        grid.column,
    )


@action("x", "delete", help=later("delete"))
def _delete(grid: EditorGrid, _: str) -> None:
    grid.draft.remove_reference(_current(grid))
    grid.message = say("Deleted. Press u to undo.")


@action("c", help=later("category"))
def _recategorise(grid: EditorGrid, _: str) -> Script:
    reference = _current(grid)
    category = yield from _category(grid, say("Its category, which is now {category}:", category=reference.category))
    grid.draft.set_reference(reference, category=category)


@action("P", help=later("priority"))
def _priority(grid: EditorGrid, _: str) -> Script:
    reference = _current(grid)
    now = "" if reference.priority is None else write_number(reference.priority)
    grid.draft.set_reference(
        reference, priority=(yield Ask(say("Its priority, where 1 comes first (empty for none):"), now))
    )


@action("/", help=later("search"))
def _search(grid: EditorGrid, _: str) -> Script:
    text = yield Ask(say("Search the names, categories, notes and questions for:"))
    if text and not grid.search(text):
        grid.message = say("Nothing has {text:quoted}.", text=text)


@action("u", "c-z", help=later("undo"))
def _undo(grid: EditorGrid, _: str) -> None:
    grid.message = say("Undone: {edit}.", edit=grid.draft.undo())


@action("r", "c-y", help=later("redo"))
def _redo(grid: EditorGrid, _: str) -> None:
    grid.message = say("Redone: {edit}.", edit=grid.draft.redo())


@action("k", help=later("check"))
def _check(grid: EditorGrid, _: str) -> Script:
    if (
        yield Menu({"Enter": say("close"), "p": say("add the first proposal")}, check_document(grid.draft.check()))
    ) == "p":
        _propose(grid, "p")


@action("p", help=later("proposal"))
def _propose(grid: EditorGrid, _: str) -> None:
    proposals = grid.draft.check().proposals
    if not proposals:
        raise Objection(say("There is no answer set to propose."))
    first = proposals[0]
    grid.select(grid.draft.add_reference(first.between[0], first.answers, say("proposed")), CATEGORY)
    grid.message = say(
        "These answers lie between {between:and}. Press c to give the right category, or u to undo.",
        between=first.between,
    )


@action("Q", help=later("questions"))
def _questions(grid: EditorGrid, _: str) -> Script:
    draft, question = grid.draft, grid.question
    on_one = (
        {"w": say("reword this one"), "k": say("set its keys"), "r": say("rename its id"), "x": say("remove it")}
        if question
        else {}
    )
    choice = yield Menu({"a": say("add a question"), **on_one})
    if choice == "a" or question is None:
        text = yield Ask(say("The new question:"))
        made = question_from(text, (yield Ask(say(KINDS_PROMPT))))
        draft.add_question(made.text, made.kind, made.choices, unit=made.unit)
        grid.column, grid.message = (
            FIRST_QUESTION + len(draft.form.questions) - 1,
            say("No reference says anything of it so far."),
        )
    elif choice == "k":
        yield from _set_key(draft, question)
    elif choice == "w":
        draft.reword_question(question.id, (yield Ask(say("Its wording:"), question.text)))
    elif choice == "r":
        draft.rename_question(question.id, (yield Ask(say("Its id, which rules and tables use:"), question.id)))
    else:
        grid.message = _removed(question.id, draft.remove_question(question.id))


def _set_key(draft: Draft, question: Question) -> Script:
    own = {"yes/no": (), "choice": ("options", "ordered"), "number": ("unit", "min", "max")}[question.kind]
    by_points = draft.definition.is_by_points
    graded = ("better", "advice", "fixed") * (draft.form.categories.ranked or by_points) + ("points",) * by_points
    offered = (
        key for key in ("normal", "ask_if", "cost", "help", *own, *graded) if not (question.of and key in FROM_THE_PART)
    )
    keys = dict(zip("123456789ab", offered, strict=False))
    now = [[number, key, key_text(question, key)] for number, key in keys.items()]
    key = keys[(yield Menu(keys, [Heading(question.text), Table(["", say("key"), say("now")], now)]))]
    draft.set_question(question.id, **{key: (yield Ask(say(_KEY_PROMPTS[key]), key_text(question, key)))})


@action("C", help=later("categories"))
def _categories(grid: EditorGrid, _: str) -> Script:
    draft = grid.draft
    choice = yield Menu(
        {
            "a": say("add a category"),
            "v": say("advice"),
            "r": say("rename one"),
            "x": say("remove one, with its references and cases"),
        }
    )
    if choice == "a":
        name = yield Ask(say("The new category:"))
        before = (
            (yield Ask(say("It comes before this grade (Enter for last):"), options=draft.form.categories.names))
            if draft.form.categories.ranked
            else ""
        )
        draft.add_category(name, before)
        grid.select(draft.add_reference(name, {}), FIRST_QUESTION)
        grid.message = say("Now give the signs that mark out {name}.", name=name)
        return
    name = yield from _category(grid, say("Which category?"))
    if choice == "v":
        draft.set_advice(name, (yield Ask(say("The advice to give with it:"), dict(draft.form.advice).get(name, ""))))
    elif choice == "r":
        draft.rename_category(name, (yield Ask(say("Its new name:"), name)))
    else:
        grid.message = _removed(name, draft.remove_category(name))


def _removed(name: str, lines: list[int]) -> str:
    rules = say_n(
        "{n:,} rule that needed it became comments, at line {lines:and 6}.",
        "{n:,} rules that needed it became comments, at line {lines:and 6}.",
        len(lines),
        lines=lines,
    )
    return sentences(say("Removed {name}.", name=name), lines and rules, say("Press u to undo."))


@action("m", help=later("method"))
def _method(grid: EditorGrid, _: str) -> Script:
    if name := (yield Ask(say("The learning method:"), options=METHODS)):
        grid.draft.set_method(name)


@action("S", help=later("settings"))
def _settings(grid: EditorGrid, _: str) -> Script:
    draft = grid.draft
    strictness = say("stop being strict") if draft.form.strict else say("be strict, as a key or decision table is")
    candidates = say("show the candidates") if draft.form.hide_candidates else say("hide the candidates")
    chosen = yield Menu({"s": strictness, "m": say("the mode of consultations"), "c": candidates})
    if chosen == "s":
        draft.set_strict(not draft.form.strict)
    elif chosen == "c":
        draft.set_hide_candidates(not draft.form.hide_candidates)
    else:
        draft.set_mode((yield Ask(say("Consult in this mode by default:"), draft.form.mode, get_args(Mode))))


@action("s", "c-s", help=later("save"))
def _save(grid: EditorGrid, _: str) -> Script:
    if not grid.draft.changed:
        raise Objection(say("There is nothing to save."))
    try:
        for step in steps_to_save(grid.draft):
            if isinstance(step, Preview):
                yield Menu({"Enter": say("save")}, preview_document(step))
            elif not (yield from _switches_method(grid, step)):
                return
    except Refused as refused:
        yield from _switches_method(grid, refused)
        return
    except ChangedOnDisk as changed:
        page: Document = [Heading(say("Someone else has changed this knowledge base")), Text(str(changed))]
        yield Menu({"o": say("overwrite their changes (kbshell refs undo brings them back)")}, page)
        grid.draft.save(overwrite=True)
    grid.message = say("Saved.")


def _switches_method(grid: EditorGrid, refused: Refused) -> Generator[Menu, str, bool]:
    """Show what can't be saved. The user goes to its row, or takes another method if one would do."""
    choices = {"Enter": say("go to the row")}
    if refused.switch:
        choices["m"] = say("switch to the {method} method, which can learn it", method=refused.switch)
    page = [Heading(say("This can't be saved")), *problems_document(grid.draft.form.questions, refused.problems)]
    if (yield Menu(choices, page)) == "m":
        return True
    grid.select(refused.problems[0].rows[-1], grid.column)
    return False


@action("q", "c-c", "c-q", help=later("quit"))
def _quit(grid: EditorGrid, key: str) -> Script:
    if (
        grid.draft.changed
        and (yield Menu({"s": say("save and quit"), "d": say("discard the unsaved edits and quit")})) == "s"
    ):
        yield from _save(grid, key)
        if grid.draft.changed:
            return
    raise Leave
