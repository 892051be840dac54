"""kbshell import, classify and evaluate."""

import json
import sys
import time
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from kbshell.cli.common import ask, give, split_list
from kbshell.errors import counted, rows_phrase
from kbshell.knowledge_base import load
from kbshell.presentation.document import harmless
from kbshell.presentation.wording.reading_words import encoding_document, spellings_phrase
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.terminal.drawing import show, tell


def column_choices(options: Namespace) -> dict[str, Any]:
    return {
        name: getattr(options, name)
        for name in ("keep", "drop", "choice", "number", "multi", "dont_know", "option", "decimal")
    }


def import_(options: Namespace) -> None:
    from kbshell.authoring.importing import ImportResult, import_table
    from kbshell.presentation.wording.import_words import import_document
    from kbshell.tables.inference import CategoryUnclear

    def attempt(category: str) -> ImportResult:
        return import_table(
            options.kb,
            options.references,
            options.cases,
            sheet=options.sheet,
            encoding=options.encoding,
            transpose=options.transpose,
            again=options.again,
            dry_run=options.dry_run,
            category=category,
            ranked=split_list(options.ranked, "--ranked"),
            **column_choices(options),
        )

    try:
        result = attempt(options.category)
    except CategoryUnclear as unclear:
        if not (category := ask(f"{unclear.question}\n> ", unclear.candidates)):
            raise
        result = attempt(category)

    def data() -> dict[str, Any]:
        columns = [
            {"column": c.column, "role": c.role, "questions": [q.id for q in c.questions], "dont_knows": c.dont_knows}
            for c in result.columns
        ]
        kb = result.kb
        return vars(result) | {
            "kb": str(kb.folder),
            "columns": columns,
            "categories": kb.categories,
            "misses": kb.misses,
        }

    give(options, data, lambda: import_document(result, options.dry_run))


def classify(options: Namespace) -> int:
    kb = load(options.kb)
    show(cautions_document(kb), sys.stderr)
    result = kb.classify_table(options.table, options.why, options.sheet, options.encoding)
    show(encoding_document(result.encoding), sys.stderr)
    if result.second_headers:
        tell(f"Read {rows_phrase(result.second_headers)} as part of the header.")
    progress = _Progress()
    result.progress = lambda tally: progress.show(counted(tally.rows, "row"))
    rows = None
    if options.output:
        result.write(options.output)
    elif options.json:
        rows = list(result)
    else:
        result.write(_Screen() if sys.stdout.isatty() else sys.stdout.buffer)  # type: ignore[arg-type]
        sys.stdout.flush()
    progress.clear()
    tally = result.tally
    if options.json:
        print(json.dumps(asdict(tally) | ({} if rows is None else {"results": rows})))
    if tally.dont_knows:
        tell(f"Read as don't know: {spellings_phrase(tally.dont_knows)}.")
    for problem in tally.problems:
        tell(f"kbshell: {problem}")
    others = {"tied": tally.ties, "unreadable": tally.unreadable}
    others["without a verdict"] = tally.rows - tally.verdicts - sum(others.values())
    counts = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    tell(f"{counted(tally.rows, 'row')}: {counted(tally.verdicts, 'verdict')}{counts}.")
    return 2 if tally.unreadable else 0


class _Screen:
    """Output for a terminal, which a table's cells must not command."""

    def write(self, data: bytes) -> None:
        sys.stdout.write(harmless(data.decode()))


class _Progress:
    """A line that updates itself on a terminal, and is repeated every few seconds in a log."""

    def __init__(self) -> None:
        self._live, self._shown = sys.stderr.isatty(), False
        self._due = time.monotonic() + (0.5 if self._live else 3)

    def show(self, text: str) -> None:
        if time.monotonic() >= self._due:
            print(f"{text} so far", end="\r" if self._live else "\n", file=sys.stderr, flush=True)
            self._due, self._shown = time.monotonic() + (0.2 if self._live else 5), True

    def clear(self) -> None:
        if self._live and self._shown:
            print("\x1b[K", end="", file=sys.stderr)


def evaluate(options: Namespace) -> None:
    from kbshell.presentation.wording.import_words import evaluation_document

    kb = load(options.kb)
    result = kb.evaluate(options.test, options.compare, options.sheet, options.encoding)
    give(options, lambda: result, lambda: evaluation_document(kb.title, result))
