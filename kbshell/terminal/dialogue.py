"""A consultation at the prompt: ask, take answers and commands, show the verdict, and stay open for why."""

from dataclasses import dataclass

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import carried_answers
from kbshell.errors import AnswerError, Error, FileError, listed, near_miss, quoted
from kbshell.knowledge_base import KnowledgeBase
from kbshell.model import words
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Text
from kbshell.presentation.wording.verdict_words import outcome, verdict_document
from kbshell.terminal import prompt_commands
from kbshell.terminal.drawing import show, tell
from kbshell.terminal.prompts import Prompter


@dataclass
class Dialogue:
    """With `quiet`, the verdict is left to the caller, and the dialogue ends as soon as there is one."""

    consultation: Consultation
    prompter: Prompter
    quiet: bool = False
    changing: Question | None = None
    finished: bool = False

    @property
    def question(self) -> Question | None:
        """The question on the screen."""
        return self.changing or self.consultation.next_question()

    def run(self) -> None:
        """Ends on quit or at the end of the input. Ctrl-C is passed on."""
        shown: object = None
        while not self.finished:
            self.consultation.on_unsaved = lambda error: tell(f"Not saved. {error}")
            question = self.question
            if question is None and self.quiet:
                return
            state = (question, self.consultation, self.consultation.answers)
            if state != shown:
                self._show_question(question) if question else self._show_verdict()
                shown = state
            try:
                line = self.prompter.read("> ", lambda typed: prompt_commands.completions(self, typed), self._toolbar())
            except EOFError:
                return
            try:
                if self._handle(line) and question:
                    shown = None
            except FileError as error:
                tell(str(error))
            except Error as error:
                self.say([Text(str(error), tone="warning")])

    def say(self, document: Document) -> None:
        """Show part of the conversation."""
        show(document, self.prompter.stream)

    def report(self, document: Document) -> None:
        """Show a result, which goes to stdout unless that is kept for JSON."""
        show(document, self.prompter.stream if self.quiet else None)

    def answer(self, question: Question, text: str) -> None:
        question.read(text)
        self.changing = None
        self.consultation.answer(question.id, text)

    def move_to(self, kb: KnowledgeBase) -> None:
        """Go on with the same answers on a changed knowledge base. The consultation so far stays as it was saved."""
        old = self.consultation
        if not kb.with_snapshot(old.kb.snapshot_id):
            self.consultation, self.changing = kb.consult(old.mode, old.subject), None
            for id, answer in carried_answers(old, kb.form).items():
                self.consultation.answer(id, answer)
            self.consultation.in_order = old.in_order
            self.consultation.notes = {id: note for id, note in old.notes.items() if id in self.consultation.answers}
            self.consultation.save(later=True)

    def _handle(self, line: str) -> bool:
        """Act on a line. True if it was a command, after which the question is put again."""
        question = self.question
        if not line:
            if question:
                raise Error(f"Please answer {question.expects}, or type help.")
            return False
        line = line.removeprefix("/") if (forced := line.startswith("/")) else line
        command, argument = prompt_commands.find(line)
        if question and not forced:
            try:
                self.answer(question, line)
                return False
            except AnswerError as error:
                if command is None:
                    cause = str(error) if question.takes_numbers else f"Please answer {question.expects}."
                    raise Error(f"{cause}{near_miss(line, [*question.choices, *prompt_commands.NAMES])}") from None
        if command:
            command.run(self, argument)
            return True
        if words.yes_or_no(words.fold(line)) or words.is_dont_know(words.fold(line)):
            raise Error("The result is settled, so no more answers are needed. Type change to alter one.")
        hint = near_miss(line.partition(" ")[0], prompt_commands.NAMES) or " Type help."
        raise Error(f"{quoted(line)} is not a command.{hint}")

    def _show_question(self, question: Question) -> None:
        answers = self.consultation.answers
        number = list(answers).index(question.id) + 1 if question.id in answers else len(answers) + 1
        document: Document = [Heading(f"{number}. {question.text}")]
        if question.help:
            document.append(Text(question.help, depth=1, tone="quiet"))
        if not question.is_binary or not answers:
            document.append(Text(f"Answer {question.expects}.", depth=1, tone="quiet"))
        if question.id in answers:
            document.append(Text("The answer now is", question.write(answers[question.id]), depth=1, tone="quiet"))
        self.say(document)

    def _show_verdict(self) -> None:
        verdict = self.consultation.verdict()
        self.report(verdict_document(verdict))
        if self.prompter.interactive:
            first = "change to mend the contradiction" if verdict.conflicts else "change to alter an answer"
            first = "continue to settle it" if verdict.provisional else first
            self.say(
                [Text(""), Text(f"Type {listed(['why for the reason', first, 'help', 'quit'], 'or')}.", tone="quiet")]
            )

    def _toolbar(self) -> str:
        consultation, question = self.consultation, self.question
        progress = f"{len(consultation.answers)} of {len(consultation.kb.questions)} answered"
        if question is None:
            verdict = consultation.verdict()
            state = outcome(verdict.category, verdict.tied) + " (provisional)" * verdict.provisional
            return f" {state} | {progress} | why, why not, what if, {'continue' if verdict.provisional else 'help'}"
        outlook = consultation.outlook()
        leading = ", ".join(f"{name} {min(share, 0.99):.0%}" for name, share in outlook.candidates.items())
        ahead = f"about {outlook.remaining} to go" + (f" | {leading}" if leading and consultation.answers else "")
        keys = "y yes, n no, ? don't know" if question.is_binary else "Tab completes, ? don't know"
        return f" {progress} | {ahead}\n {keys} | why, back, skip, done, help"
