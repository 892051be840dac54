"""kbshell review."""

from contextlib import suppress
from dataclasses import asdict

import click

from kbshell.authoring.keeping import KEPT_AS
from kbshell.authoring.reviewing import Review
from kbshell.cli.options import at_most_one, consultation_filters, json_option, kb_argument, language_option
from kbshell.cli.output import give
from kbshell.consulting.track_record import track_record
from kbshell.presentation.document import Text
from kbshell.presentation.language import say
from kbshell.presentation.wording.consultation_words import answers_document
from kbshell.presentation.wording.review_words import listings_document, review_document, track_record_document
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Prompter
from kbshell.terminal.review_round import go_through, keep_and_save


@click.command(
    help=say(
        "Record what consultations really were, and see how right the verdicts are.\n\n"
        "At a terminal it goes through those that are waiting. FILE is one of them, by its name in `kbshell sessions`"
        " or by its subject."
    )
)
@kb_argument
@click.argument("file", required=False)
@click.option("--really", metavar="CATEGORY", help=say("record what it really was"))
@click.option("--right", is_flag=True, help=say("record that the verdict was right"))
@click.option("--none", is_flag=True, help=say("record that it was none of the categories"))
@click.option("--note", default="", help=say("a note to go with the record"))
@click.option("--accept", is_flag=True, help=say("record what the respondent suggested"))
@click.option("--reject", is_flag=True, help=say("turn the respondent's suggestion down"))
@click.option("--forget", is_flag=True, help=say("take the record back"))
@click.option("--keep", type=click.Choice(KEPT_AS), help=say("add it to the knowledge base as this"))
@click.option("--delete", is_flag=True, help=say("delete the consultation for good"))
@consultation_filters
@language_option
@json_option
def review(
    kb: str,
    file: str | None,
    really: str | None,
    right: bool,
    none: bool,
    note: str,
    accept: bool,
    reject: bool,
    forget: bool,
    keep: str | None,
    delete: bool,
    as_json: bool,
    **filters: str,
) -> None:
    recording = {"--really": really, "--right": right, "--none": none}
    actions = recording | {"--accept": accept, "--reject": reject, "--forget": forget, "--delete": delete}
    at_most_one(actions)
    at_most_one({"--keep": keep, "--delete": delete})
    if note and not any(recording.values()):
        raise click.UsageError(say("--note goes with {flags:or}.", flags=recording), click.get_current_context())
    opened, interview = Review(kb), Interview(Prompter(results_only=as_json))
    if file is None:
        if keep or any(actions.values()):
            raise click.UsageError(say("Name the consultation's FILE too."), click.get_current_context())
        return _review_all(kb, opened, interview, filters, as_json)
    listing = opened.find(file)
    if delete:
        opened.delete(listing)
        return give(as_json, lambda: {"deleted": listing.file}, lambda: [Text(say("Deleted for good."))])
    if really is not None or none:
        listing = opened.record(listing, really, note)
    elif right:
        listing = opened.confirm(listing, note)
    elif accept or reject or forget:
        listing = (opened.accept if accept else opened.reject if reject else opened.forget)(listing)
    if keep:
        keep_and_save(kb, opened, listing, keep, interview, ask=False)
    only_looking = not (keep or any(actions.values()))
    return give(
        as_json,
        lambda: listing,
        lambda: (answers_document(opened.open(listing)) if only_looking else []) + review_document(listing),
    )


def _review_all(kb: str, opened: Review, interview: Interview, filters: dict[str, str], as_json: bool) -> None:
    in_turn = interview.prompter.interactive and not as_json
    if in_turn:
        chosen = [each for each in opened.consultations(**filters) if each.finished]
        with suppress(EOFError):
            waiting = [each for each in chosen if filters["status"] or each.suggested or not each.actual]
            go_through(kb, opened, waiting, interview)
    record = track_record(listings := opened.consultations(**filters))
    give(
        as_json,
        lambda: asdict(record) | {"accuracy": record.accuracy, "sessions": listings},
        lambda: (
            ([] if in_turn else listings_document(listings, not any(filters.values()))) + track_record_document(record)
        ),
    )
