"""What each key does in the editor. One table gives the bindings and the help on the screen."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kbshell.authoring.draft import Reference, Refused
from kbshell.authoring.workspace import ChangedOnDisk
from kbshell.errors import Error, counted, listed, quoted
from kbshell.model.definition import METHODS
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Block, Heading, Text
from kbshell.presentation.wording.editing_words import check_document, preview_document, problems_document
from kbshell.terminal.editor_grid import CATEGORY, FIRST_QUESTION, NAME, Grid
from kbshell.terminal.interview import KINDS_PROMPT, question_from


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


Script = Generator[Ask | Menu, str, None]
Body = Callable[[Grid, str], Script | None]
B = TypeVar("B", bound=Body)


@dataclass(frozen=True)
class Action:
    keys: tuple[str, ...]
    label: str
    help: str
    body: Body

    def script(self, grid: Grid, key: str) -> Script:
        yield from self.body(grid, key) or ()


ACTIONS: list[Action] = []
_FAR = 10**9
_MOVES = {
    **{"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "tab": (0, 1), "s-tab": (0, -1)},
    **{"home": (0, -_FAR), "end": (0, _FAR), "c-home": (-_FAR, 0), "c-end": (_FAR, 0)},
}


def action(*keys: str, label: str | None = None) -> Callable[[B], B]:
    """Register an action. Its docstring is its help."""

    def register(body: B) -> B:
        ACTIONS.append(Action(keys, keys[0] if label is None else label, body.__doc__ or "", body))
        return body

    return register


def _current(grid: Grid) -> Reference:
    if grid.reference is None:
        raise Error("There is no reference yet. Press a to add one.")
    return grid.reference


def _category(grid: Grid, prompt: str, options: Sequence[str] = ()) -> Generator[Ask, str, str]:
    """A category's name, or the start of just one."""
    form = grid.draft.form
    reply = yield Ask(prompt, options=options or form.categories)
    starts = [name for name in form.categories if reply and name.casefold().startswith(reply.casefold())]
    return form.categories[form.category_index(starts[0] if len(starts) == 1 else reply)]


@action(*_MOVES, "pageup", "pagedown", label="")
def _move(grid: Grid, key: str) -> None:
    grid.move(*_MOVES.get(key, (grid.page if key == "pagedown" else -grid.page, 0)))


@action("y", "n", "?", "Y", "N", "1", "0", label="y n ?")
def _answer(grid: Grid, key: str) -> Script:
    """answer"""
    question = grid.question
    if question and (question.is_binary or key == "?"):
        grid.draft.set_reference(_current(grid).row, {question.id: key})
        grid.move(columns=int(question is not grid.draft.form.questions[-1]))
    elif question:
        yield from _type(grid, key)


@action(" ", label="Space")
def _cycle(grid: Grid, _: str) -> None:
    """next answer"""
    if question := grid.question:
        answers = [DONT_KNOW, *question.options]
        state = question.state(_current(grid).answers[question.id])
        grid.draft.set_reference(_current(grid).row, {question.id: answers[(state + 1) % len(answers)]})


@action("enter", *"23456789", label="Enter")
def _type(grid: Grid, key: str) -> Script:
    """type"""
    reference, question = _current(grid), grid.question
    if question:
        if reply := (yield Ask(question.text, key if len(key) == 1 else "", [*question.choices, DONT_KNOW])):
            grid.draft.set_reference(reference.row, {question.id: reply})
            grid.move(columns=1)
    elif grid.column == CATEGORY:
        yield from _recategorise(grid, key)
    elif grid.column == NAME:
        grid.draft.set_reference(reference.row, name=(yield Ask("Its name:", reference.name)))
    else:
        grid.draft.set_reference(reference.row, note=(yield Ask("A note on it:", reference.note)))


@action("a")
def _add(grid: Grid, _: str) -> Script:
    """add"""
    category = yield from _category(grid, "The new reference's category:")
    grid.row, grid.column = grid.draft.add_reference(category, {}) - 2, FIRST_QUESTION


@action("d")
def _duplicate(grid: Grid, _: str) -> None:
    """duplicate"""
    old = _current(grid)
    grid.row = (
        grid.draft.add_reference(old.category, old.answers, old.name and f"{old.name} (copy)", old.note, old.row) - 2
    )


@action("x", "delete")
def _delete(grid: Grid, _: str) -> None:
    """delete"""
    grid.draft.remove_reference(_current(grid).row)
    grid.message = "Deleted. Press u to undo."


@action("c")
def _recategorise(grid: Grid, _: str) -> Script:
    """category"""
    reference = _current(grid)
    category = yield from _category(grid, f"Its category, which is now {reference.category}:")
    grid.draft.set_reference(reference.row, category=category)


@action("/")
def _search(grid: Grid, _: str) -> Script:
    """search"""
    text = yield Ask("Search the names, categories, notes and questions for:")
    if text and not grid.search(text):
        grid.message = f"Nothing has {quoted(text)}."


@action("u", "c-z")
def _undo(grid: Grid, _: str) -> None:
    """undo"""
    grid.message = f"Undone: {grid.draft.undo()}."


@action("r", "c-y")
def _redo(grid: Grid, _: str) -> None:
    """redo"""
    grid.message = f"Redone: {grid.draft.redo()}."


@action("k")
def _check(grid: Grid, _: str) -> Script:
    """check"""
    if (yield Menu({"Enter": "close", "p": "add the first proposal"}, check_document(grid.draft.check()))) == "p":
        _propose(grid, "p")


@action("p")
def _propose(grid: Grid, _: str) -> None:
    """add a proposal"""
    proposals = grid.draft.check().proposals
    if not proposals:
        raise Error("There is no answer set to propose.")
    first = proposals[0]
    grid.row, grid.column = grid.draft.add_reference(first.between[0], first.answers, "proposed") - 2, CATEGORY
    grid.message = (
        f"These answers lie between {listed(first.between)}. Press c to give the right category, or u to undo."
    )


@action("Q")
def _questions(grid: Grid, _: str) -> Script:
    """questions"""
    draft, question = grid.draft, grid.question
    on_one = {"w": "reword this one", "r": "rename its id", "x": "remove it"} if question else {}
    choice = yield Menu({"a": "add a question", **on_one})
    if choice == "a" or question is None:
        text = yield Ask("The new question:")
        made = question_from(text, (yield Ask(KINDS_PROMPT)))
        draft.add_question(made.text, made.kind, made.choices)
        grid.column, grid.message = grid.size[1] - 2, "Every reference answers don't know to it so far."
    elif choice == "w":
        draft.reword_question(question.id, (yield Ask("Its wording:", question.text)))
    elif choice == "r":
        draft.rename_question(question.id, (yield Ask("Its id, which rules and tables use:", question.id)))
    else:
        grid.message = _removed(question.id, draft.remove_question(question.id))


@action("C")
def _categories(grid: Grid, _: str) -> Script:
    """categories"""
    draft = grid.draft
    choice = yield Menu({"a": "add a category", "r": "rename one", "x": "remove one, with its references and cases"})
    if choice == "a":
        name = yield Ask("The new category:")
        before = (
            (yield Ask("It comes before this grade (Enter for last):", options=draft.form.categories))
            if draft.form.ranked
            else ""
        )
        draft.add_category(name, before)
        grid.row, grid.column = draft.add_reference(name, {}) - 2, FIRST_QUESTION
        grid.message = f"Now give the typical answers for {name}."
        return
    name = yield from _category(grid, "Which category?")
    if choice == "r":
        draft.rename_category(name, (yield Ask("Its new name:", name)))
    else:
        grid.message = _removed(name, draft.remove_category(name))


def _removed(name: str, lines: list[int]) -> str:
    rules = (
        f" {counted(len(lines), 'rule')} that needed it became comments, at line {listed(lines, most=6)}."
        if lines
        else ""
    )
    return f"Removed {name}.{rules} Press u to undo."


@action("m")
def _method(grid: Grid, _: str) -> Script:
    """method"""
    if name := (yield Ask("The learning method:", options=METHODS)):
        grid.draft.set_method(name)


@action("s", "c-s")
def _save(grid: Grid, _: str) -> Script:
    """save"""
    draft = grid.draft
    if not draft.changed:
        raise Error("There is nothing to save.")
    try:
        draft.validate()
    except Refused as refused:
        choices = {"m": f"switch to the {refused.switch} method, which can learn it"} if refused.switch else {}
        page = [Heading("This can't be saved"), *problems_document(draft.form, refused.problems)]
        if (yield Menu({"Enter": "go to the row", **choices}, page)) == "Enter":
            grid.row = list(draft.state.definition.references.lines).index(refused.problems[0].rows[-1])
            return
        draft.set_method(refused.switch)
    yield Menu({"Enter": "save"}, preview_document(draft.preview()))
    try:
        draft.save()
    except ChangedOnDisk as changed:
        page = [Heading("Someone else has changed this knowledge base"), Text(str(changed))]
        yield Menu({"o": "overwrite their changes (kbshell refs undo brings them back)"}, page)
        draft.save(overwrite=True)
    grid.message = "Saved."


@action("q", "c-c", "c-q")
def _quit(grid: Grid, key: str) -> Script:
    """quit"""
    if grid.draft.changed and (yield Menu({"s": "save and quit", "d": "discard the unsaved edits and quit"})) == "s":
        yield from _save(grid, key)
        if grid.draft.changed:
            return
    raise Leave
