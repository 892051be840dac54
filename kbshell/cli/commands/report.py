"""kbshell report."""

from collections.abc import Sequence

import click

from kbshell.cli.options import file_options, language_option
from kbshell.cli.output import unfinished
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.knowledge_base import is_knowledge_base, load
from kbshell.consulting.listing import finished_about, latest_finished
from kbshell.consulting.resuming import resume
from kbshell.presentation.language import say
from kbshell.report import files
from kbshell.speaking import speak
from kbshell.terminal.drawing import tell
from kbshell.terminal.prompts import Objection


@click.command(
    help=say(
        "Write a report on a consultation or a knowledge base, or compare several consultations.\n\n"
        "By default it is on the latest consultation."
    )
)
@click.argument("names", metavar="[KB] [FILE...]", nargs=-1)
@click.option("-o", "--output", metavar="OUT", help=say("an .html or .md file (default: Markdown on stdout)"))
@click.option(
    "--subject", "subjects", metavar="NAME", multiple=True, help=say("all that is saved about it (may be repeated)")
)
@click.option("--table", metavar="TABLE", help=say("with KB: report on this table's rows"))
@click.option(
    "--row", "rows", metavar="N", type=int, multiple=True, help=say("only this row of the table (may be repeated)")
)
@file_options
@language_option
def report(
    names: Sequence[str],
    output: str | None,
    subjects: Sequence[str],
    table: str | None,
    rows: Sequence[int],
    sheet: str,
    encoding: str,
) -> None:
    kb = load(names[0]) if names and is_knowledge_base(names[0]) else None
    speak(kb.form.language if kb else "")
    if (table and not kb) or (rows and not table):
        raise click.UsageError(
            say("For a table's rows, write: kbshell report KB --table TABLE"), click.get_current_context()
        )
    saved = list(names[1:] if kb else names)
    if subjects and not table:
        saved += finished_about(subjects, kb.source if kb else "")
    consultations = _finished(saved or ([] if kb else [latest_finished()]))
    if kb and table:
        consultations += kb.consultations_in(table, rows, subjects, sheet, encoding)
    subject: files.Subject = kb if kb and not (table or consultations) else consultations
    text = files.report(subject, output)
    if output:
        tell(say("Wrote {path}.", path=output))
    else:
        print(text, end="")


def _finished(names: Sequence[str]) -> list[Consultation]:
    """A file that is named twice counts once."""
    opened: dict[str, Edition] = {}
    consultations = [resume(name, opened=opened) for name in names]
    for consultation in sorted(consultations, key=lambda each: each.date, reverse=True):
        speak(consultation.kb.form.language)
        if not consultation.has_verdict:
            raise Objection(unfinished(consultation))
    return list({each.path and each.path.resolve(): each for each in consultations}.values())
