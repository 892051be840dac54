"""The commands of a consultation. One table gives dispatch, help and completion."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import load
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Heading, Table, Text, remark
from kbshell.presentation.inquiry_table import (
    INQUIRIES,
    WHY,
    WHY_ASKED,
    Completions,
    Inquiry,
    answered_choices,
    category_choices,
)
from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.wording.consultation_words import answers_document
from kbshell.presentation.wording.verdict_words import verdict_document
from kbshell.terminal.dialogue import Dialogue
from kbshell.terminal.prompts import Objection

Handler = Callable[[Dialogue, str], None]


@dataclass(frozen=True)
class Command:
    name: str
    help: str
    run: Handler
    argument: str = ""
    choices: Callable[[Consultation], Completions] = lambda _: ()

    @property
    def typed(self) -> str:
        """Its name in the language that is spoken. The English one works in all."""
        return say(self.name)


COMMANDS: dict[str, Command] = {}
_ALIASES = {
    "exit": "quit",
    "q": "quit",
    "undo": "back",
    "why?": "why",
    "whynot": "why not",
    "whatif": "what if",
    "what if?": "what if",
}


def _command(
    name: str, help: str, argument: str = "", choices: Callable[[Consultation], Completions] = lambda _: ()
) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        COMMANDS[name] = Command(name, help, run, argument, choices)
        return run

    return register


def find(line: str) -> tuple[Command | None, str]:
    """The command that a line starts with, and the rest of the line."""
    names = _ALIASES | {_plain(command.typed): command.name for command in COMMANDS.values()}
    for length in (2, 1):
        parts = line.split(maxsplit=length)
        name, rest = _plain(" ".join(parts[:length])), "".join(parts[length:])
        found = COMMANDS.get(names.get(name, name))
        if found and (found.argument or not rest):
            return found, rest
    return None, ""


def _plain(name: str) -> str:
    return name.casefold().replace("ё", "е")


def completions(dialogue: Dialogue, typed: str) -> Completions:
    if question := dialogue.question:
        yield from ((question.shown(answer), "") for answer in (*question.offered, DONT_KNOW))
    for found in COMMANDS.values():
        if typed.casefold().startswith(f"{found.typed} "):
            yield from ((f"{found.typed} {choice}", about) for choice, about in found.choices(dialogue.consultation))
        else:
            yield found.typed, say(found.help)


@_command("why", later("why this question is asked, or why this is the verdict"), WHY.argument, WHY.choices)
def _why(dialogue: Dialogue, part: str) -> None:
    if dialogue.consultation.next_question():
        dialogue.show(*WHY_ASKED.answer_in_words(dialogue.consultation))
    else:
        _inquire(WHY, dialogue, part)
        if dialogue.prompter.interactive:
            parts = list(dialogue.consultation.verdict().part(part).parts)
            more = sentences(
                say("For more, type why not and a category, what if, or proof.") * (not part),
                parts and say("For a part, type why and its name: {parts:or}.", parts=parts),
            )
            dialogue.show(*([Text(""), remark(more, depth=0)] if more else []))


def _inquire(inquiry: Inquiry, dialogue: Dialogue, argument: str) -> None:
    dialogue.report(inquiry.answer_in_words(dialogue.consultation, argument))


COMMANDS |= {
    each.name: Command(each.name, each.help, partial(_inquire, each), each.argument, each.choices)
    for each in INQUIRIES
    if each not in (WHY_ASKED, WHY)
}


@_command("verdict", later("show the verdict again"))
def _verdict(dialogue: Dialogue, _: str) -> None:
    dialogue.report(verdict_document(dialogue.consultation.reached_verdict()))


@_command("skip", later("put this question off"))
def _skip(dialogue: Dialogue, _: str) -> None:
    before, dialogue.changing = dialogue.question, None
    if before == dialogue.consultation.next_question():
        dialogue.consultation.skip()
        if before == dialogue.question:
            raise Objection(say("Only this question is left. Answer ? if you don't know, or type done."))


@_command("done", later("stop now, with a provisional verdict"))
def _done(dialogue: Dialogue, _: str) -> None:
    dialogue.changing = None
    dialogue.consultation.done()


@_command("continue", later("go on until a provisional verdict is settled"))
def _continue(dialogue: Dialogue, _: str) -> None:
    dialogue.consultation.settle()
    if dialogue.question is None:
        raise Objection(say("The verdict is settled already."))


@_command("answers", later("list the answers so far"))
def _answers(dialogue: Dialogue, _: str) -> None:
    dialogue.report(answers_document(dialogue.consultation))


@_command("back", later("take back the last answer"))
def _back(dialogue: Dialogue, _: str) -> None:
    if dialogue.changing:
        dialogue.changing = None
    else:
        dialogue.consultation.back()


@_command(
    "change",
    later("change one answer, by its number or id, and keep the others"),
    later("[QUESTION [ANSWER]]"),
    answered_choices,
)
def _change(dialogue: Dialogue, argument: str) -> None:
    consultation = dialogue.consultation
    if not argument:
        dialogue.show(*answers_document(consultation))
        if consultation.answers:
            with suppress(EOFError):
                argument = dialogue.prompter.read(say("Which one?") + " ", lambda _: answered_choices(consultation))
    if argument:
        word, _, value = argument.partition(" ")
        question = consultation.listed_question(word)
        if value:
            dialogue.answer(question, value)
        else:
            dialogue.changing = question


@_command("note", later("add a note to the last answer, or to the one named"), later("[QUESTION:] TEXT"))
def _note(dialogue: Dialogue, argument: str) -> None:
    given = list(dialogue.consultation.answers)
    word, colon, rest = argument.partition(": ")
    if not argument or not given:
        raise Objection(say("Answer a question, then type note and your text."))
    named = colon and (word in given or word in map(str, range(1, len(given) + 1)))
    question = dialogue.consultation.listed_question(word if named else given[-1])
    dialogue.consultation.note(question.id, rest if named else argument)
    dialogue.show(remark(say("Noted on answer {number}.", number=given.index(question.id) + 1), depth=0))


@_command("teach", later("add these answers as a reference of the right category"), later("CATEGORY"), category_choices)
def _teach(dialogue: Dialogue, argument: str) -> None:
    from kbshell.presentation.wording.editing_words import undo_hint
    from kbshell.terminal.changing import teach
    from kbshell.terminal.interview import Interview

    if not argument or not dialogue.consultation.has_verdict:
        raise Objection(say("Finish the consultation, then type teach and the right category."))
    with suppress(EOFError):
        if folder := teach(dialogue.consultation, argument, Interview(dialogue.prompter)):
            dialogue.show(Text(sentences(say("Saved."), undo_hint(folder))))
            dialogue.move_to(load(folder))


@_command("report", later("write a report, as .html or .md"), later("[FILE]"))
def _report(dialogue: Dialogue, argument: str) -> None:
    from kbshell.report.files import report

    dialogue.consultation.reached_verdict()
    fresh = (name for n in count(1) if not Path(name := f"report-{n}.html").exists())
    path = Path(argument.strip("\"'") or next(fresh)).expanduser()
    report(dialogue.consultation, path)
    dialogue.show(Text(say("Wrote {path}.", path=path)))


@_command("reload", later("read the knowledge base again, and keep the answers"))
def _reload(dialogue: Dialogue, _: str) -> None:
    changed = dialogue.move_to(load(dialogue.consultation.kb.source))
    dialogue.show(remark(say("Reloaded.") if changed else say("Nothing has changed."), depth=0))


@_command("help", later("show this list"))
def _help(dialogue: Dialogue, _: str) -> None:
    dialogue.show(
        Heading(say("Answers")),
        Text(say("yes (y, 1, да), no (n, 0, нет) or don't know (?, dk, 0.5, не знаю). Tab completes."), depth=1),
        Heading(say("Commands")),
        Table(
            [say("type"), say("to get")],
            [[sentences(c.typed, c.argument and say(c.argument)), say(c.help)] for c in COMMANDS.values()],
        ),
        remark(say("If a command is also an answer to the question, put / before it.")),
    )


@_command("quit", later("leave; every answer is already saved"))
def _quit(dialogue: Dialogue, _: str) -> None:
    dialogue.has_quit = True
