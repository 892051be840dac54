"""The commands of a consultation. One table gives dispatch, help and completion."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kbshell.api.knowledge_base import load
from kbshell.errors import Error
from kbshell.model.questions import Question
from kbshell.model.words import DONT_KNOW
from kbshell.wording.document import Heading, Table, Text
from kbshell.wording.explanations import why_document
from kbshell.wording.verdicts import answers_document, verdict_document

if TYPE_CHECKING:
    from kbshell.terminal.dialogue import Dialogue

Action = Callable[["Dialogue", str], None]
Choices = Callable[["Dialogue"], Iterable[tuple[str, str]]]


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    help: str
    run: Action
    choices: Choices


COMMANDS: dict[str, Command] = {}
NAMES = COMMANDS.keys()
_ALIASES = {"exit": "quit", "q": "quit", "undo": "back", "why?": "why"}


def command(name: str, arguments: str = "", choices: Choices = lambda _: ()) -> Callable[[Action], Action]:
    """Register a command. Its docstring is its help."""

    def register(action: Action) -> Action:
        COMMANDS[name] = Command(name, arguments, action.__doc__ or "", action, choices)
        return action

    return register


def find(line: str) -> tuple[Command | None, str]:
    """The command that a line starts with, and the rest of the line."""
    for length in (2, 1):
        parts = line.split(maxsplit=length)
        name, rest = " ".join(parts[:length]).casefold(), "".join(parts[length:])
        found = COMMANDS.get(_ALIASES.get(name, name))
        if found and (found.arguments or not rest):
            return found, rest
    return None, ""


def completions(dialogue: "Dialogue", typed: str) -> Iterator[tuple[str, str]]:
    if question := dialogue.question:
        yield from ((answer, "") for answer in answer_words(question))
    for found in COMMANDS.values():
        if typed.casefold().startswith(f"{found.name} "):
            yield from ((f"{found.name} {choice}", description) for choice, description in found.choices(dialogue))
        else:
            yield found.name, found.help


def answer_words(question: Question) -> list[str]:
    return [*(option for option in question.options if isinstance(option, str)), DONT_KNOW]


def _answered(dialogue: "Dialogue") -> Iterator[tuple[str, str]]:
    return ((id, dialogue.consultation.question(id).text) for id in dialogue.consultation.answers)


def _named(dialogue: "Dialogue", word: str) -> Question:
    """A question by its id, or by its number in the list of answers."""
    given = list(dialogue.consultation.answers)
    if word.isdecimal():
        if not 1 <= int(word[:9]) <= len(given):
            raise Error(f"There is no answer number {word}. Type answers to list them.")
        word = given[int(word) - 1]
    return dialogue.consultation.question(word)


@command("why")
def _why(dialogue: "Dialogue", _: str) -> None:
    """the answers that force the verdict, and the proofs"""
    if dialogue.consultation.next_question():
        raise Error("There is no verdict to explain yet.")
    dialogue.report(why_document(dialogue.consultation.verdict()))


@command("verdict")
def _verdict(dialogue: "Dialogue", _: str) -> None:
    """show the verdict again"""
    dialogue.report(verdict_document(dialogue.consultation.verdict()))


@command("answers")
def _answers(dialogue: "Dialogue", _: str) -> None:
    """list the answers so far"""
    dialogue.report(answers_document(dialogue.consultation))


@command("back")
def _back(dialogue: "Dialogue", _: str) -> None:
    """take back the last answer"""
    if dialogue.changing:
        dialogue.changing = None
    else:
        dialogue.consultation.back()


@command("change", "[QUESTION [ANSWER]]", _answered)
def _change(dialogue: "Dialogue", argument: str) -> None:
    """change one answer, by its number or id, and keep the others"""
    if not argument:
        dialogue.say(answers_document(dialogue.consultation))
        try:
            argument = (
                dialogue.consultation.answers and dialogue.prompter.read("Which one? ", lambda _: _answered(dialogue))
            ) or ""
        except EOFError:
            return
    if argument:
        word, _, value = argument.partition(" ")
        question = _named(dialogue, word)
        if value:
            dialogue.answer(question, value)
        else:
            dialogue.changing = question


@command("note", "[QUESTION:] TEXT")
def _note(dialogue: "Dialogue", argument: str) -> None:
    """add a note to the last answer, or to the one named"""
    given = list(dialogue.consultation.answers)
    word, colon, rest = argument.partition(": ")
    if not argument or not given:
        raise Error("Answer a question, then type note and your text.")
    named = colon and (word in given or word in map(str, range(1, len(given) + 1)))
    question = _named(dialogue, word if named else given[-1])
    dialogue.consultation.note(question.id, rest if named else argument)
    dialogue.say([Text(f"Noted on answer {given.index(question.id) + 1}.", tone="quiet")])


def _categories(dialogue: "Dialogue") -> Iterator[tuple[str, str]]:
    return ((name, "") for name in dialogue.consultation.kb.categories)


@command("teach", "CATEGORY", _categories)
def _teach(dialogue: "Dialogue", argument: str) -> None:
    """add these answers as a reference of the right category"""
    from kbshell.terminal.authoring import Interview, teach

    if not argument or dialogue.consultation.next_question():
        raise Error("Finish the consultation, then type teach and the right category.")
    with suppress(EOFError):
        if folder := teach(dialogue.consultation, argument, Interview(dialogue.prompter)):
            dialogue.say([Text(f"Saved. To take it back: kbshell refs undo {shlex.quote(str(folder))}")])
            dialogue.move_to(load(folder))


@command("help")
def _help(dialogue: "Dialogue", _: str) -> None:
    """show this list"""
    dialogue.say(
        [
            Heading("Answers"),
            Text("yes (y, 1, да), no (n, 0, нет) or don't know (?, dk, 0.5, не знаю). Tab completes.", depth=1),
            Heading("Commands"),
            Table(["type", "to get"], [[f"{c.name} {c.arguments}", c.help] for c in COMMANDS.values()]),
            Text("If a command is also an answer to the question, put / before it.", depth=1, tone="quiet"),
        ]
    )


@command("quit")
def _quit(dialogue: "Dialogue", _: str) -> None:
    """leave; every answer is already saved"""
    dialogue.finished = True
