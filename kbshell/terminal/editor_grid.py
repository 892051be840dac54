"""The editor's grid: where the cursor is, and what the screen shows."""

from dataclasses import dataclass, field

from rich.cells import cell_len

from kbshell.authoring.draft import Draft
from kbshell.authoring.revision import Revision
from kbshell.model import words
from kbshell.model.cell_text import write_cell
from kbshell.model.question_keys import key_text
from kbshell.model.questions import Question
from kbshell.model.references import Reference, Which
from kbshell.presentation.document import Text
from kbshell.presentation.language import say, say_n, sentences
from kbshell.presentation.renderers.text import Canvas, clipped, padded
from kbshell.presentation.wording.answer_words import brief

Line = list[tuple[str, str]]
NAME, CATEGORY, FIRST_QUESTION = 0, 1, 2
_FIXED_LINES = 6
_WIDEST_CELL = 20
_MOST_MEASURED = 100


@dataclass
class EditorGrid:
    """The columns are the name, the category, the questions and the note.

    `judged` is the last revision that was trained, with what is wrong in each of its rows.
    """

    draft: Draft
    row: int = 0
    column: int = FIRST_QUESTION
    top: int = 0
    left: int = FIRST_QUESTION
    page: int = 10
    message: str = ""
    judged: tuple[Revision, dict[int, str]] | None = field(default=None, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.draft.definition.references), FIRST_QUESTION + len(self.draft.form.questions) + 1

    @property
    def reference(self) -> Reference | None:
        return self.draft.reference_at(self.row) if self.size[0] else None

    @property
    def question(self) -> Question | None:
        return self._question(self.column)

    def select(self, reference: Which, column: int) -> None:
        self.row, self.column = self.draft.position(reference), column

    def move(self, rows: int = 0, columns: int = 0) -> None:
        height, width = self.size
        self.row, self.column = max(0, min(self.row + rows, height - 1)), max(0, min(self.column + columns, width - 1))

    def search(self, text: str) -> bool:
        """Go to the next reference with this text, or else to the next question."""
        wanted, (height, width) = words.fold(text), self.size
        definition = self.draft.definition
        references = definition.references
        for row in ((self.row + step) % height for step in range(1, height + 1)):
            category = definition.form.categories[references.categories[row]]
            if wanted in words.fold(f"{references.names[row]} {category} {references.notes[row]}"):
                self.row = row
                return True
        for column in ((self.column + step) % width for step in range(1, width + 1)):
            if (question := self._question(column)) and wanted in words.fold(f"{question.id} {question.text}"):
                self.column = column
                return True
        return False

    def lines(self, width: int, height: int) -> list[Line]:
        """The title, the header, the rows in view, the current question and a status."""
        self.move()
        about = self._about(width, height // 3)
        self.page = max(1, height - _FIXED_LINES + 1 - len(about))
        self.top = max(0, min(self.top, self.row, self.size[0] - self.page), self.row - self.page + 1)
        shown = [self.draft.reference_at(i) for i in range(self.top, min(self.size[0], self.top + self.page))]
        margin = len(str(self.size[0] + 1)) + 2
        columns = self._columns(width - margin - 1)
        troubled = self.judged[1] if self.judged and self._current else {}
        more = "›" if columns[-1][0] < self.size[1] - 1 else ""
        header = "".join(padded(clipped(self._title(at), size - 1), size) for at, size in columns)
        lines: list[Line] = [
            [("class:title", padded(clipped(self._headline(len(troubled)), width), width))],
            [("class:header", padded("‹" if self.left > FIRST_QUESTION else "", margin) + header + more)],
        ]
        for i, reference in enumerate(shown, self.top):
            tone = "class:conflict" if reference.row in troubled else ""
            line = [(tone, f"{reference.row:>{margin - 2}}{'!' if tone else ' '} ")]
            for at, size in columns:
                style = "class:cursor" if (i, at) == (self.row, self.column) else tone
                line += [
                    (
                        style + " class:row" * (i == self.row),
                        padded(clipped(self.cell(reference, at), size - 1), size - 1),
                    ),
                    ("", " "),
                ]
            lines.append(line)
        lines += [[("class:quiet", say("Press a to add the first reference."))]] * (not shown)
        lines += [[] for _ in range(self.page + 2 - len(lines))]
        current = self.reference
        status = self.message or (troubled[current.row] if current and current.row in troubled else "")
        statuses = [*Canvas(width).lines([Text(status)]), ""][:2]
        return [
            *lines,
            [("class:quiet", "─" * width)],
            *([("", text)] for text in about),
            *([("class:conflict", s)] for s in statuses),
        ]

    def cell(self, reference: Reference, column: int) -> str:
        if question := self._question(column):
            return brief(question, reference.answers[question.id])
        name = reference.name if reference.priority is None else f"#{reference.priority:g} {reference.name}"
        return {NAME: name, CATEGORY: reference.category}.get(column, reference.note)

    @property
    def _current(self) -> bool:
        return self.judged is not None and self.judged[0] is self.draft.revision

    def _question(self, column: int) -> Question | None:
        questions = self.draft.form.questions
        return questions[column - FIRST_QUESTION] if 0 <= column - FIRST_QUESTION < len(questions) else None

    def _title(self, column: int) -> str:
        question = self._question(column)
        return question.id if question else {NAME: say("name"), CATEGORY: say("category")}.get(column, say("note"))

    def _headline(self, troubled: int) -> str:
        state = (
            say_n("{n:,} row in conflict (!)", "{n:,} rows in conflict (!)", troubled)
            if troubled
            else say("no conflicts")
        )
        state = f"{self.draft.revision.system.method}: {state}" if self._current else say("training...")
        name, size = (
            clipped(self.draft.folder.path.resolve().name, 22),
            say_n("{n:,} reference", "{n:,} references", self.size[0]),
        )
        return " | ".join([name, size, state, say("unsaved") if self.draft.changed else say("saved")])

    def _about(self, width: int, most: int) -> list[str]:
        question, reference = self.question, self.reference
        if question:
            position = f"({self.column - FIRST_QUESTION + 1}/{len(self.draft.form.questions)})"
            cell = reference and self.cell(reference, self.column)
            text = sentences(
                question.text,
                position,
                cell and len(cell) > _WIDEST_CELL // 2 and say("Here: {cell}.", cell=cell),
                not question.is_binary and say("Takes {expects}.", expects=question.expects),
                question.normal and say("Normally {answer}.", answer=question.normal),
                question.ask_if and say("Asked if {premises}.", premises=key_text(question, "ask_if")),
            )
        else:
            text = f"{self._title(self.column).capitalize()}: {self.cell(reference, self.column) if reference else ''}"
        found = list(Canvas(width).lines([Text(text)]))
        return [*found, ""][: max(2, min(most, len(found)))]

    def _columns(self, room: int) -> list[tuple[int, int]]:
        """The columns in view, with their widths. The name and the category always are."""
        definition = self.draft.definition

        def size(column: int) -> int:
            question = self._question(column)
            if question:
                cells = definition.references.rows.columns[column - FIRST_QUESTION][0][:_MOST_MEASURED]
                widest = max((cell_len(write_cell(question, cell)) for cell in cells if cell.answer is None), default=0)
                plain = max(3, len(question.id), *(cell_len(question.write(option)) for option in question.options))
                return 1 + max(min(11, plain), min(_WIDEST_CELL, widest))
            texts = {NAME: definition.references.names, CATEGORY: definition.form.categories.names}.get(column)
            return 1 + (12 if texts is None else min(room // 4, max(map(cell_len, [self._title(column), *texts]))))

        room -= size(NAME) + size(CATEGORY)
        self.left = max(FIRST_QUESTION, min(self.left, self.column), self.column - room // 4)
        while self.left < self.column and sum(map(size, range(self.left, self.column + 1))) > room:
            self.left += 1
        columns = [(NAME, size(NAME)), (CATEGORY, size(CATEGORY))]
        for column in range(self.left, self.size[1]):
            if (room := room - size(column)) < 0 and columns[2:]:
                break
            columns.append((column, size(column)))
        return columns
