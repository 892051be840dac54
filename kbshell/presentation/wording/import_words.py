"""An import in words."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from kbshell.authoring.importing import ColumnReading, ImportResult, Skip
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.presentation.document import Document, Heading, Table, Text, bullet, remark, warning
from kbshell.presentation.language import later, rows_phrase, say, say_n, shortened
from kbshell.presentation.wording.answer_words import rows_count
from kbshell.presentation.wording.reading_words import encoding_document, spellings_phrase
from kbshell.presentation.wording.training_words import cautions_document, scale_document

_ROLES = {
    "category": later("category"),
    "name": later("name"),
    "note": later("note"),
    "priority": later("priority: the lower number wins"),
    "id": later("left out: id"),
    "timestamp": later("left out: timestamp"),
    "free text": later("left out: free text"),
    "constant": later("left out: constant"),
    "empty": later("left out: empty"),
    "dropped": later("left out: dropped"),
    "not a question here": later("left out: not a question here"),
}
_SKIPS = {
    Skip.SECOND_HEADER: later("a second header row: {n:,}"),
    Skip.NO_CATEGORY: later("no category: {n:,}"),
    Skip.BLANK: later("no answers: {n:,}"),
    Skip.ONLY_DONT_KNOWS: later("only don't-knows: {n:,}"),
    Skip.ALREADY_THERE: later("already there: {n:,}"),
}


_CELLS = {
    "blank": later("nothing special; the normal answer is expected, if there is one"),
    "any": later("any answer will do; a dash or * says the same"),
    "one of": later("one of these answers"),
    "not": later("any other answer"),
    "range": later("a number in this range; where 0-5 meets 5-10, 5 is in the second"),
    "usually": later("needed to fit, though exceptions are common"),
    "always": later("another answer rules the reference out"),
    "never": later("this answer rules the reference out"),
    "sometimes": later("evidence for it, and not needed"),
    "rarely": later("evidence against it, and not needed"),
}


def import_document(result: ImportResult, dry_run: bool) -> Document:
    kb = result.kb
    if dry_run:
        title = later("Nothing was written. It would be {folder}: {done:and}")
    else:
        title = later("Created {folder}: {done:and}") if result.created else later("Saved {folder}: {done:and}")
    document: Document = [
        *columns_document(result.columns, result.skipped),
        *_cells_document(result),
        *_doubts_document(result),
        *encoding_document(result.encoding),
        Heading(say(title, folder=kb.folder, done=_changes(result)), main=True),
        _size(kb),
        *scale_document(kb),
        *cautions_document(kb),
    ]
    if result.kind == "case" and Skip.ALREADY_THERE in result.skipped:
        document.append(warning(say("Those cases were imported before. If they are new ones after all, add --again.")))
    return document if dry_run else [*document, remark(_next_hint(result), depth=0)]


def upload_document(result: ImportResult) -> Document:
    """What an import would do, for a page that shows the columns itself."""
    return [
        Text(say("This would be the result: {done:and}.", done=_changes(result))),
        _size(result.kb),
        *_skipped_document(result.skipped),
        *_doubts_document(result),
        *([remark(say("The text was read as {encoding}.", encoding=result.encoding))] if result.encoding else []),
        *_cells_document(result),
    ]


def _cells_document(result: ImportResult) -> Document:
    rows = [
        [shortened(each.example) or say("(blank)"), f"{each.count:,}", say(_CELLS[each.kind])] for each in result.cells
    ]
    return [Heading(say("Cells")), Table([say("such as"), say("cells"), say("read as")], rows)] if rows else []


def _next_hint(result: ImportResult) -> str:
    if not result.cells:
        return consult_hint(result.kb.folder)
    return say("Next: kbshell check {kb}, and kbshell consult {kb}", kb=shlex.quote(str(result.kb.folder)))


def consult_hint(folder: Path) -> str:
    return say("Next: kbshell consult {kb}", kb=shlex.quote(str(folder)))


def columns_document(columns: list[ColumnReading], skipped: Mapping[Skip, list[int]]) -> Document:
    rows = [
        [shortened(c.column), reading_words(c), ", ".join(question.id for question in c.questions)] for c in columns
    ]
    document: Document = [Heading(say("Columns")), Table([say("column"), say("read as"), say("id")], rows)]
    if unsure := [column for column in columns if column.dont_knows]:
        document.append(Heading(say("Read as don't know")))
        document += [bullet(f"{shortened(c.column)}: {spellings_phrase(c.dont_knows)}") for c in unsure]
    if texts := [text for c in unsure if c.role in ("choice", "constant") for text in c.dont_knows if text[0] != "#"]:
        document.append(
            warning(say("If {text} is a real answer, import afresh with --option {text}.", text=texts[0]), depth=1)
        )
    return document + _skipped_document(skipped)


def _skipped_document(skipped: Mapping[Skip, list[int]]) -> Document:
    count = sum(map(len, skipped.values()))
    document: Document = [Heading(say("Left out: {rows}", rows=rows_count(count)))] if skipped else []
    return document + [
        bullet(say(_SKIPS[cause], n=len(lines)), f"({rows_phrase(lines)})") for cause, lines in skipped.items()
    ]


def reading_words(column: ColumnReading) -> str:
    if not column.questions:
        return say(_ROLES[column.role])
    question = column.questions[0]
    source = question.source
    match column.role:
        case "choice" if question.ordered:
            return say("choice, in order: {options:clauses 8}", options=question.choices)
        case "choice":
            return say("choice: {options:or 6}", options=question.choices)
        case "number":
            bands = (
                say("cut at {cuts:and 6}", cuts=map(question.write, cuts))
                if (cuts := sorted({cut.value for cut in question.edges}))
                else say("one band")
            )
            return say(
                later("number: in {unit}, {bands}") if question.unit else later("number: {bands}"),
                unit=question.unit,
                bands=bands,
            )
        case "tick box":
            return say("tick box: {tick} is yes, blank is no", tick=source.tick)
        case "multi-select":
            return say_n(
                "multi-select: {n:,} yes/no question", "multi-select: {n:,} yes/no questions", len(column.questions)
            )
    if question.normal:
        return say("yes/no: normally {answer}", answer=question.normal)
    return (
        say("yes/no: {tick} is yes, {cross} is no", tick=source.tick, cross=source.cross)
        if source.cross
        else say("yes/no")
    )


def _changes(result: ImportResult) -> list[str]:
    if result.kind == "case":
        done = [say_n("{n:,} case added", "{n:,} cases added", result.added)]
    else:
        done = [say_n("{n:,} reference added", "{n:,} references added", result.added)]
    done += [
        say(what, n=n)
        for what, n in ((later("{n:,} changed"), result.updated), (later("{n:,} removed"), result.removed))
        if n
    ]
    return done


def _size(kb: KnowledgeBase) -> Text:
    size = [
        say_n("{n:,} question", "{n:,} questions", len(kb.questions)),
        say_n("{n:,} category", "{n:,} categories", len(kb.categories)),
    ]
    return Text(say("It has {size:and}: {categories:and}.", size=size, categories=kb.categories))


def _doubts_document(result: ImportResult) -> Document:
    return [
        *(
            warning(
                say(
                    "{option:quoted} is an answer of its own to {id}. If you meant a description, write it as: "
                    "usually red, not red, red or blue.",
                    option=option,
                    id=id,
                )
            )
            for id, option in result.doubtful
        )
    ]
