"""Running a dialogue: ask, take answers and commands, show the verdict, and stay open for why."""

from functools import partial

from kbshell.consulting.consultation import Consultation
from kbshell.errors import AnswerError, Error, FileError, Message
from kbshell.model import words
from kbshell.model.outcome import NoVerdict
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Text, remark, warning
from kbshell.presentation.language import did_you_mean, later, say, sentences
from kbshell.presentation.wording.answer_words import with_unit
from kbshell.presentation.wording.consultation_words import part_path, state_words
from kbshell.presentation.wording.improvement_words import has_plan
from kbshell.presentation.wording.verdict_words import verdict_document
from kbshell.terminal import prompt_commands
from kbshell.terminal.dialogue import Dialogue, tell_unsaved
from kbshell.terminal.drawing import tell
from kbshell.terminal.prompts import Objection

_WAYS_OUT = {
    "no_verdict_yet": later("Type done to stop here with a provisional one."),
    "not_settled": later("Type continue to settle it, or name one change."),
    "no_question": later("Type answers to list them."),
    "no_such_answer": later("Type answers to list them."),
}
"""What to do about an error, at this prompt."""


def converse(dialogue: Dialogue) -> None:
    """Ends on quit or at the end of the input. Ctrl-C is passed on."""
    dialogue.consultation.on_unsaved = tell_unsaved
    shown: object = None
    while not dialogue.has_quit:
        question = dialogue.question
        if question is None and dialogue.quiet:
            return
        state = (question, dialogue.consultation, dialogue.consultation.answers)
        if state != shown:
            _show_question(dialogue, question) if question else _show_verdict(dialogue)
            shown = state
        try:
            line = dialogue.prompter.read("> ", partial(prompt_commands.completions, dialogue), _toolbar(dialogue))
        except EOFError:
            return
        try:
            if _handle(dialogue, line) and question:
                shown = None
        except FileError as error:
            tell(error)
        except Error as error:
            dialogue.show(warning(sentences(error, error.kind in _WAYS_OUT and say(_WAYS_OUT[error.kind]))))


def _handle(dialogue: Dialogue, line: str) -> bool:
    """Act on a line. True if it was a command, after which the question is put again."""
    question, names = dialogue.question, [command.typed for command in prompt_commands.COMMANDS.values()]
    if not line:
        if question:
            raise Objection(say("Please answer {expects}, or type help.", expects=question.expects))
        return False
    forced, line = line.startswith("/"), line.removeprefix("/")
    command, argument = prompt_commands.find(line)
    if question and not forced:
        try:
            dialogue.answer(question, line)
            return False
        except AnswerError as error:
            if command is None:
                cause = error if question.takes_numbers else Message("blank_answer", expects=question.expects)
                hint = "" if _is_plain_answer(line) else did_you_mean(line, [*question.choices, *names])
                raise Objection(sentences(cause, hint)) from None
    if command:
        command.run(dialogue, argument)
        return True
    if _is_plain_answer(line):
        if dialogue.consultation.verdict().provisional:
            raise Objection(
                say("No question is waiting. Type continue to be asked more, or change to alter an answer.")
            )
        raise Objection(say("The result is settled, so no more answers are needed. Type change to alter one."))
    raise Objection(not_a_command(line, did_you_mean(line.partition(" ")[0], names)))


def _is_plain_answer(line: str) -> bool:
    return bool(words.yes_or_no(words.fold(line)) or words.is_dont_know(words.fold(line)))


def not_a_command(typed: str, hint: str) -> str:
    return sentences(say("{typed:quoted} is not a command.", typed=typed), hint or say("Type help."))


def _show_question(dialogue: Dialogue, question: Question) -> None:
    answers = dialogue.consultation.answers
    number = list(answers).index(question.id) + 1 if question.id in answers else len(answers) + 1
    part = part_path(dialogue.consultation, question)
    before = [part_path(dialogue.consultation, dialogue.consultation.question(id)) for id in list(answers)[-1:]]
    document: Document = (
        [Heading(part or dialogue.consultation.kb.title, main=True)] if [part] != (before or [""]) else []
    )
    document.append(Heading(f"{number}. {question.text}"))
    if question.help:
        document.append(remark(question.help))
    if not question.is_binary or not answers:
        document.append(remark(say("Answer {expects}.", expects=question.expects)))
    if question.id in answers:
        document.append(
            Text(say("The answer now is"), with_unit(question, answers[question.id]), depth=1, tone="quiet")
        )
    dialogue.show(*document)


def _show_verdict(dialogue: Dialogue) -> None:
    verdict = dialogue.consultation.verdict()
    dialogue.report(verdict_document(verdict))
    if not dialogue.prompter.interactive:
        return
    if verdict.provisional:
        hint = say("Type why for more, continue to settle it, help or quit.")
    elif verdict.conflicts:
        hint = say("Type why for more, change to mend the contradiction, help or quit.")
    elif has_plan(verdict):
        hint = say("Type why for more, improve for what else is weak, change to alter an answer, help or quit.")
    else:
        hint = say("Type why for more, change to alter an answer, help or quit.")
    dialogue.show(Text(""), remark(hint, depth=0))


def _toolbar(dialogue: Dialogue) -> str:
    consultation, question = dialogue.consultation, dialogue.question
    answered = say("{n} of {total} answered", n=len(consultation.answers), total=len(consultation.kb.questions))
    if question is None:
        verdict = consultation.verdict()
        commands = _named("why", "why not", "what if", "continue" if verdict.provisional else "help")
        state = "" if verdict.no_verdict == NoVerdict.ONLY_PARTS else state_words(verdict.outcome, verdict.provisional)
        return " " + " | ".join(filter(None, [state, answered, commands]))
    ahead = " | ".join(
        filter(None, [say("about {n} to go", n=consultation.outlook().remaining), _standing(consultation)])
    )
    keys = say("y yes, n no, ? don't know") if question.is_binary else say("Tab completes, ? don't know")
    commands = _named("why", "back", "skip", "done", *["candidates"] * consultation.shows_candidates, "help")
    return f" {answered} | {ahead}\n {keys} | {commands}"


def _named(*commands: str) -> str:
    return ", ".join(prompt_commands.COMMANDS[name].typed for name in commands)


def _standing(consultation: Consultation) -> str:
    if not consultation.shows_candidates or not consultation.answers:
        return ""
    candidates = consultation.candidates()
    if candidates.leading:
        return say("leading: {names}", names=", ".join(list(candidates.leading)[:3]))
    return say("{n:,} still possible", n=len(candidates.possible))
