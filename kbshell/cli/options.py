"""The arguments and options that commands share."""

import csv
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from kbshell.model.definition import language_named
from kbshell.presentation.language import say
from kbshell.speaking import LANGUAGE
from kbshell.terminal.prompts import Objection

kb_argument = click.argument("kb")
json_option = click.option("--json", "as_json", is_flag=True, help=say("print one JSON object"))
language_option = click.option(
    "--language",
    metavar="CODE",
    expose_value=False,
    is_eager=True,
    callback=lambda _, __, code: code and LANGUAGE.set(language_named(code)),
    help=say("en or ru (default: the knowledge base's own)"),
)
dry_run_option = click.option("--dry-run", is_flag=True, help=say("only show what would change"))
_COLUMN_OPTIONS = {
    "--keep COLUMN": say("take a column that would be left out"),
    "--drop COLUMN": say("leave a column out"),
    "--choice COLUMN": say("read a column as a choice"),
    "--number COLUMN": say("read a column as a number"),
    "--multi COLUMN": say("read a column as a multi-select"),
    "--dont-know TEXT": say("read this as don't know"),
    "--option TEXT": say("keep this, such as NA, as an option"),
}


def with_options[Decorated: Callable[..., Any]](
    command: Decorated, options: Sequence[Callable[[Decorated], Decorated]]
) -> Decorated:
    for option in reversed(options):
        command = option(command)
    return command


def _option(usage: str, **settings: Any) -> Any:
    """`usage` is the flag and the name of its value, such as "--drop COLUMN"."""
    flag, value = usage.split()
    return click.option(flag, metavar=value, **settings)


def file_options[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """How to open a table's file: `sheet` and `encoding`."""
    sheet = click.option("--sheet", default="", help=say("the workbook's sheet, by name or number"))
    encoding = click.option(
        "--encoding", default="", help=say("a text file's encoding, such as windows-1252, if it is misread")
    )
    return sheet(encoding(command))


def column_options[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """Overriding how a table's columns are read, under the names that `import_table` takes."""
    repeated = [
        _option(usage, multiple=True, help=say("{help} (may be repeated)", help=help))
        for usage, help in _COLUMN_OPTIONS.items()
    ]
    decimal = click.option(
        "--decimal",
        type=click.Choice([".", ","]),
        callback=lambda _, __, mark: mark or "",
        help=say("the decimal mark"),
    )
    return with_options(command, [*repeated, decimal])


def consultation_filters[Decorated: Callable[..., Any]](command: Decorated) -> Decorated:
    """Under the names that `saved_consultations` takes."""
    helps = {
        "--subject TEXT": say("only those with this in their subject"),
        "--since DATE": say("only those from this day on"),
        "--until DATE": say("only those up to this day"),
        "--verdict CATEGORY": say("only those with this verdict"),
        "--actual CATEGORY": say("only those that really were this"),
        "--status STATUS": say("only those that are right, wrong, unreviewed, suggested or unfinished"),
    }
    return with_options(command, [_option(usage, default="", help=help) for usage, help in helps.items()])


def at_most_one(given: Mapping[str, object]) -> None:
    """Refuse flags that exclude each other. One that wasn't given is None or False."""
    flags = [flag for flag, value in given.items() if value not in (None, False)]
    if flags[1:]:
        raise click.UsageError(say("Give only one of {flags:and}.", flags=flags), click.get_current_context())


def split_list(text: str, flag: str) -> list[str]:
    """A list as typed on a command line. Semicolons separate its items if there are any."""
    separator = ";" if ";" in text else ","
    items = next(csv.reader([" ".join(text.splitlines())], delimiter=separator, skipinitialspace=True), [])
    for number, item in enumerate(items, 1):
        if not item.strip():
            raise Objection(say("Item {number} in {flag} is blank. For don't know, write ?", number=number, flag=flag))
    return [item.strip() for item in items]
