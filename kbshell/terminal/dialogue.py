"""A consultation at the prompt: what is on the screen, and what its commands act on."""

from dataclasses import dataclass

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.errors import FileError
from kbshell.model.questions import Question
from kbshell.presentation.document import Block, Document
from kbshell.presentation.language import say
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Prompter


def tell_unsaved(error: FileError) -> None:
    tell(say("Not saved. {cause}", cause=error))


@dataclass
class Dialogue:
    """With `quiet`, the verdict is left to the caller, and the dialogue ends as soon as there is one.

    `changing` is an earlier question that is being put again.
    """

    consultation: Consultation
    prompter: Prompter
    quiet: bool = False
    changing: Question | None = None
    has_quit: bool = False

    @property
    def question(self) -> Question | None:
        """The question on the screen."""
        return self.changing or self.consultation.next_question()

    def show(self, *blocks: Block) -> None:
        """Show part of the conversation."""
        show(list(blocks), self.prompter.stream)

    def report(self, document: Document) -> None:
        """Show a result, which goes to stdout unless that is kept for JSON."""
        show(document, self.prompter.stream if self.quiet else None)

    def answer(self, question: Question, text: str) -> None:
        answer = question.read_typed(text)  # A slip must leave the question on the screen.
        self.changing = None
        self.consultation.answer(question.id, answer)

    def move_to(self, kb: Edition) -> bool:
        """Go on with the same answers on this knowledge base, if it has changed. What was saved so far stays."""
        if kb.with_snapshot(self.consultation.kb.snapshot_id):
            return False
        self.consultation, self.changing = self.consultation.moved_to(kb), None
        self.consultation.on_unsaved = tell_unsaved
        self.consultation.save(later=True)
        return True
