"""kbshell check."""

from typing import Any

import click

from kbshell.analysis.checking import Problem
from kbshell.authoring import draft
from kbshell.cli.options import json_option, kb_argument
from kbshell.cli.output import give
from kbshell.presentation.language import say
from kbshell.presentation.wording.editing_words import check_document


@click.command(help=say("Look for errors and weak spots."))
@kb_argument
@json_option
def check(kb: str, as_json: bool) -> int:
    result = draft.check(kb)
    give(
        as_json,
        lambda: {
            "errors": _data(result.errors),
            "warnings": _data(result.warnings),
            "proposals": result.proposals,
            "tests": result.tests,
        },
        lambda: check_document(result),
    )
    return 1 if result.errors else 0


def _data(problems: list[Problem]) -> list[dict[str, Any]]:
    return [
        {key: getattr(problem, key) for key in ("level", "kind", "message", "rows", "example")} for problem in problems
    ]
