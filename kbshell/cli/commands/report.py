"""kbshell report."""

import click

from kbshell.cli.output import unfinished
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import is_knowledge_base, load
from kbshell.consulting.listing import latest_finished
from kbshell.consulting.resuming import resume
from kbshell.presentation.language import say
from kbshell.report import files
from kbshell.terminal.drawing import tell
from kbshell.terminal.prompts import Objection


@click.command(
    help=say("Write a report on a consultation or a knowledge base.\n\nBy default it is on the latest consultation.")
)
@click.argument("name", metavar="[FILE|KB]", required=False)
@click.option("-o", "--output", metavar="OUT", help=say("an .html or .md file (default: Markdown on stdout)"))
def report(name: str | None, output: str | None) -> None:
    subject = load(name) if name and is_knowledge_base(name) else resume(name or latest_finished())
    if isinstance(subject, Consultation) and not subject.has_verdict:
        raise Objection(unfinished(subject))
    text = files.report(subject, output)
    if output:
        tell(say("Wrote {path}.", path=output))
    else:
        print(text, end="")
