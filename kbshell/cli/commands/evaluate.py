"""kbshell evaluate."""

import click

from kbshell.cli.options import file_options, json_option, kb_argument
from kbshell.cli.output import give
from kbshell.consulting.knowledge_base import load
from kbshell.presentation.language import say
from kbshell.presentation.wording.evaluation_words import evaluation_document


@click.command(help=say("Measure how often the verdict is right."))
@kb_argument
@click.option("--test", metavar="TABLE", help=say("labelled rows to test on, in place of cross-validation"))
@click.option("--compare", is_flag=True, help=say("try every learning method"))
@file_options
@json_option
def evaluate(kb: str, test: str | None, compare: bool, sheet: str, encoding: str, as_json: bool) -> None:
    loaded = load(kb)
    result = loaded.evaluate(test, compare, sheet, encoding)
    give(as_json, lambda: result, lambda: evaluation_document(loaded.title, result))
