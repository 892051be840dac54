"""kbshell classify."""

import json
import sys
from dataclasses import asdict

import click

from kbshell.cli.options import file_options, json_option, kb_argument, language_option
from kbshell.consulting.knowledge_base import load
from kbshell.presentation.document import harmless
from kbshell.presentation.language import rows_phrase, say
from kbshell.presentation.wording.answer_words import rows_count
from kbshell.presentation.wording.reading_words import encoding_document, spellings_phrase, tally_sentence
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.terminal.drawing import progress, show, tell


@click.command(help=say("Give a verdict for each row of a table.\n\nTABLE is a CSV, TSV, XLSX, XLS or ODS file."))
@kb_argument
@click.argument("table")
@click.option("-o", "--output", metavar="OUT", help=say("a .csv, .xlsx or .jsonl file (default: CSV on stdout)"))
@click.option("--why", is_flag=True, help=say("add each row's reason"))
@file_options
@language_option
@json_option
def classify(kb: str, table: str, output: str | None, why: bool, sheet: str, encoding: str, as_json: bool) -> int:
    loaded = load(kb)
    show(cautions_document(loaded), sys.stderr)
    result = loaded.classify_table(table, why, sheet, encoding)
    show(encoding_document(result.encoding), sys.stderr)
    if result.second_headers:
        tell(say("Read {rows} as part of the header.", rows=rows_phrase(result.second_headers)))
    rows = {}
    if not output and not as_json and sys.stdout.isatty():
        result.write(_Screen())  # type: ignore[arg-type]
    else:
        with progress() as update:
            result.progress = lambda tally: update(say("{rows} so far", rows=rows_count(tally.rows)))
            if as_json and not output:
                rows["results"] = list(result)
            else:
                result.write(output or sys.stdout.buffer)
    sys.stdout.flush()
    tally = result.tally
    if as_json:
        print(json.dumps(asdict(tally) | rows))
    if tally.dont_knows:
        tell(say("Read as don't know: {spellings}.", spellings=spellings_phrase(tally.dont_knows)))
    for problem in tally.problems:
        tell(f"kbshell: {problem}")
    tell(tally_sentence(tally))
    return 2 if tally.unreadable else 0


class _Screen:
    """Output for a terminal, which a table's cells must not command."""

    def write(self, data: bytes) -> None:
        sys.stdout.write(harmless(data.decode()))
