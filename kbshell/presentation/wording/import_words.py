"""Imports and evaluations in words."""

import shlex

from kbshell.analysis.evaluation import NO_VERDICT, Evaluation
from kbshell.authoring.importing import ImportResult
from kbshell.errors import counted, listed, rows_phrase
from kbshell.model.questions import Question
from kbshell.presentation.document import Document, Heading, Table, Text, percent
from kbshell.presentation.wording.reading_words import encoding_document, spellings_phrase
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.tables.inference import ColumnReading

_MOST_CONFUSED = 12


def import_document(result: ImportResult, dry_run: bool) -> Document:
    kb = result.kb
    document: Document = columns_document(result.columns, result.skipped) + encoding_document(result.encoding)
    done = [f"{counted(result.added, result.kind)} added"]
    done += [f"{count:,} {what}" for what, count in (("changed", result.updated), ("removed", result.removed)) if count]
    size = f"{counted(len(kb.questions), 'question')} and {counted(len(kb.categories), 'category', 'categories')}"
    state = "Nothing was written. It would be" if dry_run else "Created" if result.created else "Saved"
    document += [
        Heading(f"{state} {kb.folder}: {listed(done)}", main=True),
        Text(f"It has {size}: {listed(kb.categories)}."),
        *cautions_document(kb),
    ]
    if result.kind == "case" and "already there" in result.skipped:
        document.append(
            Text("Those cases were imported before. If they are new ones after all, add --again.", tone="warning")
        )
    if not dry_run:
        document.append(Text(f"Next: kbshell consult {shlex.quote(str(kb.folder))}", tone="quiet"))
    return document


def columns_document(columns: list[ColumnReading], skipped: dict[str, list[int]]) -> Document:
    rows = [[_short(c.column), _reading(c), ", ".join(question.id for question in c.questions)] for c in columns]
    document: Document = [Heading("Columns"), Table(["column", "read as", "id"], rows)]
    if unsure := [column for column in columns if column.dont_knows]:
        document.append(Heading("Read as don't know"))
        document += [Text(f"{_short(c.column)}: {spellings_phrase(c.dont_knows)}", marker="-", depth=1) for c in unsure]
    if texts := [text for c in unsure if c.role in ("choice", "constant") for text in c.dont_knows if text[0] != "#"]:
        document.append(
            Text(f"If {texts[0]} is a real answer, import afresh with --option {texts[0]}.", depth=1, tone="warning")
        )
    if skipped:
        document.append(Heading(f"Left out: {counted(sum(map(len, skipped.values())), 'row')}"))
    for cause, lines in skipped.items():
        document.append(Text(f"{cause}: {len(lines):,}", aside=f"({rows_phrase(lines)})", marker="-", depth=1))
    return document


def _short(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def _reading(column: ColumnReading) -> str:
    if not column.questions:
        return column.role if column.role in ("category", "name", "note") else f"left out: {column.role}"
    first = column.questions[0]
    details = {
        "choice": listed(first.choices, "or", most=6),
        "number": (first.source.unit and f"in {first.source.unit}, ") + _bands(first),
        "tick box": f"{first.source.tick} is yes, blank is no",
        "yes/no": first.source.cross and f"{first.source.tick} is yes, {first.source.cross} is no",
        "multi-select": counted(len(column.questions), "yes/no question"),
    }
    return f"{column.role}: {details[column.role]}" if details.get(column.role) else column.role


def _bands(question: Question) -> str:
    return f"cut at {listed(map(question.write, question.bands), most=6)}" if question.bands else "one band"


def evaluation_document(title: str, result: Evaluation) -> Document:
    document: Document = [Heading(title, main=True)]
    noisy = result.how == "wrong answers"
    if noisy:
        document += [
            Text(
                "There are too few rows per category to cross-validate. This measures instead how often the knowledge "
                "base's own rows keep their category when some answers are wrong. It says nothing of new cases."
            ),
            Table(
                ["wrong answers", "right verdicts"], [[percent(s, 0), percent(a)] for s, a in result.robustness.items()]
            ),
        ]
    else:
        how = "on the test table" if result.how == "test table" else "by five-fold cross-validation"
        document.append(
            Text(
                f"Accuracy {how}, over {counted(result.rows, 'row')}:",
                percent(result.accuracy),
                _interval(result.interval),
            )
        )
    condition = ", with 10% of answers wrong" if noisy else ""
    if result.methods:
        rows = [
            [
                each.method + " (in use)" * (each.method == result.method),
                percent(each.accuracy),
                "" if noisy else _interval(each.interval),
            ]
            for each in sorted(result.methods, key=lambda each: -each.accuracy)
        ]
        document += [Heading(f"Methods{condition}"), Table(["method", "right", ""], rows)]
    asked = result.questions
    modes = [("all", asked.all, 1.0), ("settled", asked.settled, 1.0), ("quick", asked.quick, asked.quick_agreement)]
    document += [
        Heading(f"Questions asked, over {counted(asked.rows, 'replayed row')}{condition}"),
        Table(
            ["mode", "mean", "same verdict as all"],
            [[mode, f"{mean:.1f}", percent(same)] for mode, mean, same in modes],
        ),
    ]
    return [*document, Heading(f"Categories{condition}"), *_confusion(result)]


def _interval(interval: tuple[float, float]) -> str:
    return f"(95% interval: {percent(interval[0])} to {percent(interval[1])})"


def _confusion(result: Evaluation) -> Document:
    """A matrix; or, where that would be mostly empty, each category's mistakes."""
    confusion, recall = result.confusion, result.recall
    if len(confusion) > _MOST_CONFUSED:
        rows = []
        for name, got in confusion.items():
            mistakes = sorted(((count, other) for other, count in got.items() if other != name), reverse=True)
            rows.append(
                [
                    name,
                    f"{sum(got.values()):,}",
                    percent(recall[name]),
                    listed((f"{o} ({n})" for n, o in mistakes), most=3),
                ]
            )
        return [Table(["category", "rows", "recall", "confused with"], rows)]
    given = list(dict.fromkeys([*confusion, *(other for got in confusion.values() for other in got)]))
    header = ["none" if name == NO_VERDICT else f"({number})" for number, name in enumerate(given, 1)]
    rows = [
        [
            f"({number}) {name}",
            percent(recall[name]) if name in recall else "",
            *(str(confusion.get(name, {}).get(o, "")) for o in given),
        ]
        for number, name in enumerate(given, 1)
        if name != NO_VERDICT
    ]
    return [
        Text("A row per true category, and a column per verdict.", depth=1, tone="quiet"),
        Table(["", "recall", *header], rows),
    ]
