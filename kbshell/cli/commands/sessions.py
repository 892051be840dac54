"""kbshell sessions."""

import click

from kbshell.cli.options import json_option
from kbshell.cli.output import give
from kbshell.consulting.listing import saved_consultations
from kbshell.presentation.language import say
from kbshell.presentation.wording.consultation_words import listings_document


@click.command(help=say("List the saved consultations."))
@json_option
def sessions(as_json: bool) -> None:
    listings = saved_consultations()
    give(as_json, lambda: {"sessions": listings}, lambda: listings_document(listings))
