"""The commands of a consultation. One table gives dispatch, help and completion."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from kbshell.consulting.verdict import Verdict
from kbshell.errors import Error
from kbshell.knowledge_base import load
from kbshell.model.questions import Question
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Heading, Table, Text
from kbshell.presentation.wording import inquiry_words
from kbshell.presentation.wording.explanation_words import why_document
from kbshell.presentation.wording.verdict_words import answers_document, verdict_document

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
_ALIASES = {
    "exit": "quit",
    "q": "quit",
    "undo": "back",
    "why?": "why",
    "whynot": "why not",
    "whatif": "what if",
    "what if?": "what if",
}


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
    return [*question.offered, DONT_KNOW]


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


def _categories(dialogue: "Dialogue") -> Iterator[tuple[str, str]]:
    return ((name, "") for name in dialogue.consultation.kb.categories)


def _finished(dialogue: "Dialogue") -> Verdict:
    if dialogue.consultation.next_question():
        raise Error("There is no verdict yet. Type done to stop here with a provisional one.")
    return dialogue.consultation.verdict()


@command("why")
def _why(dialogue: "Dialogue", _: str) -> None:
    """why this question is asked, or why this is the verdict"""
    consultation = dialogue.consultation
    if consultation.next_question():
        dialogue.say(inquiry_words.purpose_document(consultation.kb.form, consultation.why_asked()))
    else:
        dialogue.report(why_document(consultation.verdict()))


@command("why not", "CATEGORY", _categories)
def _why_not(dialogue: "Dialogue", argument: str) -> None:
    """what stands against it, and the fewest changes that reach it"""
    verdict = _finished(dialogue)
    dialogue.report(inquiry_words.why_not_document(verdict, verdict.why_not(argument.removesuffix("?"))))


@command("what if", "[QUESTION ANSWER]", _answered)
def _what_if(dialogue: "Dialogue", argument: str) -> None:
    """the verdict under that change, or every change that alters it"""
    verdict = _finished(dialogue)
    word, value = split_change(argument)
    found = [verdict.what_if(_named(dialogue, word).id, value)] if argument else verdict.what_ifs()
    dialogue.report(inquiry_words.what_if_document(verdict, found))


def split_change(argument: str) -> tuple[str, str]:
    """A question and an answer, from "q yes" or "q=yes"."""
    word, _, value = re.sub(r"^(\w+)\s*=?\s*", r"\1 ", argument).partition(" ")
    if argument and not value:
        raise Error(f"Give the answer too, as in: what if {word} no")
    return word, value


@command("scores", "[CATEGORY]", _categories)
def _scores(dialogue: "Dialogue", argument: str) -> None:
    """what each answer counted for and against the runner-up"""
    verdict = _finished(dialogue)
    dialogue.report(inquiry_words.contributions_document(verdict.form, verdict.contributions(argument)))


@command("how", "FINDING", lambda dialogue: ((name, "") for name in dialogue.consultation.inquiry().finding_names))
def _how(dialogue: "Dialogue", argument: str) -> None:
    """a finding's proof, or the condition that it lacks"""
    inquiry = dialogue.consultation.inquiry()
    dialogue.report(inquiry_words.how_document(inquiry.form, inquiry.how(argument or "finding")))


@command("verdict")
def _verdict(dialogue: "Dialogue", _: str) -> None:
    """show the verdict again"""
    dialogue.report(verdict_document(_finished(dialogue)))


@command("skip")
def _skip(dialogue: "Dialogue", _: str) -> None:
    """put this question off"""
    before, dialogue.changing = dialogue.question, None
    if before == dialogue.consultation.next_question():
        dialogue.consultation.skip()
        if before == dialogue.question:
            raise Error("Only this question is left. Answer ? if you don't know, or type done.")


@command("done")
def _done(dialogue: "Dialogue", _: str) -> None:
    """stop now, with a provisional verdict"""
    dialogue.changing = None
    dialogue.consultation.done()


@command("continue")
def _continue(dialogue: "Dialogue", _: str) -> None:
    """go on until a provisional verdict is settled"""
    dialogue.consultation.settle()
    if dialogue.question is None:
        raise Error("The verdict is settled already.")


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


@command("teach", "CATEGORY", _categories)
def _teach(dialogue: "Dialogue", argument: str) -> None:
    """add these answers as a reference of the right category"""
    from kbshell.terminal.interview import Interview, teach

    if not argument or dialogue.consultation.next_question():
        raise Error("Finish the consultation, then type teach and the right category.")
    with suppress(EOFError):
        if folder := teach(dialogue.consultation, argument, Interview(dialogue.prompter)):
            dialogue.say([Text(f"Saved. To take it back: kbshell refs undo {shlex.quote(str(folder))}")])
            dialogue.move_to(load(folder))


@command("report", "[FILE]")
def _report(dialogue: "Dialogue", argument: str) -> None:
    """write a report, as .html or .md"""
    from kbshell.report.files import report

    _finished(dialogue)
    fresh = (name for n in count(1) if not Path(name := f"report-{n}.html").exists())
    path = Path(argument.strip("\"'") or next(fresh)).expanduser()
    report(dialogue.consultation, path)
    dialogue.say([Text(f"Wrote {path}.")])


@command("rules")
def _rules(dialogue: "Dialogue", _: str) -> None:
    """list the expert's rules"""
    dialogue.report(inquiry_words.source_document(dialogue.consultation.kb.system.rules.source))


@command("trace")
def _trace(dialogue: "Dialogue", _: str) -> None:
    """every rule, whether it holds, and why"""
    inquiry = dialogue.consultation.inquiry()
    dialogue.report(inquiry_words.how_document(inquiry.form, inquiry.trace()))


@command("prove", "GOAL")
def _prove(dialogue: "Dialogue", argument: str) -> None:
    """solve a Prolog goal against these answers"""
    inquiry = dialogue.consultation.inquiry()
    dialogue.report(inquiry_words.solutions_document(inquiry.form, inquiry.prove(argument)))


@command("reload")
def _reload(dialogue: "Dialogue", _: str) -> None:
    """read the knowledge base again, and keep the answers"""
    before = dialogue.consultation
    dialogue.move_to(load(before.kb.source))
    dialogue.say([Text("Nothing has changed." if dialogue.consultation is before else "Reloaded.", tone="quiet")])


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
