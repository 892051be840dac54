"""Asking an author line by line, until each reply is usable."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from kbshell.errors import Error
from kbshell.model import words
from kbshell.model.questions import Answer, Question
from kbshell.presentation.document import Block, Text, remark, warning
from kbshell.presentation.language import say
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Objection, Prompter


class Interview:
    def __init__(self, prompter: Prompter) -> None:
        self.prompter = prompter

    def show(self, *blocks: Block) -> None:
        show(list(blocks), self.prompter.stream)

    def ask[T](self, prompt: str, read: Callable[[str], T], options: Sequence[str] = ()) -> T:
        while True:
            try:
                return read(self._reply(prompt, options))
            except Error as error:
                self._refuse(error)

    def _reply(self, prompt: str, options: Sequence[str]) -> str:
        return self.prompter.read(f"{prompt} ", lambda _: [(option, "") for option in options])

    def _refuse(self, error: Error) -> None:
        self.show(warning(str(error)))

    def confirm(self, question: str) -> bool:
        def read(reply: str) -> bool:
            if (meaning := words.yes_or_no(words.fold(reply))) not in (words.YES, words.NO):
                raise Objection(say("Please answer yes or no."))
            return meaning == words.YES

        return self.ask(say("{question} (y/n)", question=question), read)

    def agrees(self, question: str) -> bool:
        """An offer, which is only made to someone at a terminal."""
        return self.prompter.interactive and self.confirm(question)

    def answer(self, question: Question) -> Answer:
        prompt = question.text if question.is_binary else f"{question.text} ({question.expects})"
        return self.ask(prompt, question.read_typed, [*question.choices, question.shown(words.DONT_KNOW)])

    def names[T](self, prompt: str, least: int, each: Callable[[str], T]) -> list[T]:
        """Distinct names until an empty line. `prompt` is a sentence with a place for the `number` of each."""
        found: dict[str, T] = {}
        while (text := self.ask(say(prompt, number=len(found) + 1), str)) or len(found) < least:
            if text and words.fold(text) not in found:
                found[words.fold(text)] = each(text)
            else:
                self.show(
                    Text(say("That one is there already.") if text else say("Give at least {least}.", least=least))
                )
        return list(found.values())


class _Back(Exception):
    pass


class RetracedInterview(Interview):
    """One in which `back` withdraws the last reply. The conversation then starts again, and is given the earlier
    replies in silence."""

    def __init__(self, prompter: Prompter) -> None:
        super().__init__(prompter)
        self.place = 0
        self._replies: list[str] = []

    @property
    def is_retracing(self) -> bool:
        return self.place < len(self._replies)

    def hold(self, conversation: Callable[[], None]) -> None:
        while True:
            with suppress(_Back):
                return conversation()
            self.place = 0

    def forget_since(self, place: int) -> None:
        self.place = place
        del self._replies[place:]

    def show(self, *blocks: Block) -> None:
        if not self.is_retracing:
            super().show(*blocks)

    def _reply(self, prompt: str, options: Sequence[str]) -> str:
        while not self.is_retracing:
            reply = super()._reply(prompt, options)
            if words.fold(reply) != "back":
                self._replies.append(reply[1:-1] if words.fold(reply) == '"back"' else reply)
            elif self._replies:
                self.show(
                    remark(say("Taken back: {reply}", reply=self._replies[-1] or say("(an empty line)")), depth=0)
                )
                self._replies.pop()
                raise _Back
        self.place += 1
        return self._replies[self.place - 1]

    def _refuse(self, error: Error) -> None:
        self.forget_since(self.place - 1)
        super()._refuse(error)
