"""kbshell sessions."""

import click

from kbshell.cli.options import consultation_filters, json_option
from kbshell.cli.output import give
from kbshell.consulting.listing import saved_consultations
from kbshell.presentation.document import Document, Text
from kbshell.presentation.language import say, say_n
from kbshell.presentation.wording.review_words import listings_document


@click.command(help=say("List the saved consultations: all, or those of one knowledge base."))
@click.argument("kb", default="")
@consultation_filters
@click.option("-o", "--output", metavar="OUT", help=say("write them, with their answers, to a .csv or .xlsx file"))
@json_option
def sessions(kb: str, output: str | None, as_json: bool, **filters: str) -> None:
    listings = saved_consultations(kb, **filters)
    if output:
        from kbshell.consulting.listing_table import export_consultations

        export_consultations(listings, output)

    def document() -> Document:
        if not output:
            return listings_document(listings, are_all=not (kb or any(filters.values())))
        n = len(listings)
        return [
            Text(say_n("Wrote {n:,} consultation to {path}.", "Wrote {n:,} consultations to {path}.", n, path=output))
        ]

    give(as_json, lambda: {"sessions": listings}, document)
