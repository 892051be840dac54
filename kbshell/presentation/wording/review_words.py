"""Lists of saved consultations, and how right their verdicts were, in words."""

from pathlib import PureWindowsPath

from kbshell.consulting.listing import Listing
from kbshell.consulting.track_record import Confusion, TrackRecord
from kbshell.model.outcome import Actual, Outcome
from kbshell.presentation.document import Bar, Bars, Document, Heading, Table, Text, bullet, percent, remark
from kbshell.presentation.language import date_words, later, listed, say, say_n, sentences
from kbshell.presentation.wording.answer_words import outcome_words
from kbshell.presentation.wording.consultation_words import state_words


def actual_words(actual: Actual) -> str:
    return actual.category or say("none of the categories")


def verdict_of(listing: Listing) -> str:
    if listing.problem:
        return listing.problem
    if not listing.finished:
        return say("unfinished ({n} answered)", n=listing.answered)
    if listing.parts and not listing.leaders:
        return ", ".join(map(str, listing.parts.values()))
    return listed([state_words(listing, listing.provisional), *listing.also])


def judgement(listing: Listing) -> str:
    """What is known of the real outcome, in a few words."""
    said = []
    if listing.actual:
        said.append(say("right") if listing.right else say("really {actual}", actual=actual_words(listing.actual)))
    if listing.suggested:
        said.append(say("suggested: {actual}", actual=actual_words(listing.suggested)))
    return "; ".join(said)


def listings_document(listings: list[Listing], are_all: bool = True) -> Document:
    if not listings:
        return [Text(say("There are no saved consultations yet.") if are_all else say("No consultation matches."))]
    folders = {
        source: PureWindowsPath(source).name for source in {each.knowledge_base for each in listings}
    }  # Or with /.
    columns = {
        say("file"): [each.name for each in listings],
        say("date"): [each.date[:10] for each in listings],
        say("knowledge base"): [folders[each.knowledge_base] for each in listings],
        say("subject"): [each.subject for each in listings],
        say("verdict"): list(map(verdict_of, listings)),
    }
    if len(folders) == 1:
        del columns[say("knowledge base")]
    if any(judgements := list(map(judgement, listings))):
        columns[say("outcome")] = judgements
    return [Table(list(columns), list(zip(*columns.values(), strict=True)))]


def review_document(listing: Listing) -> Document:
    document: Document = [Text(say("The verdict was"), verdict_of(listing))]
    for lead, actual in ((say("The respondent suggests"), listing.suggested), (say("It really was"), listing.actual)):
        if actual:
            document += [Text(lead, actual_words(actual)), *[remark(actual.note)] * bool(actual.note)]
    return document


def accuracy_sentence(record: TrackRecord) -> str:
    waiting = record.finished - record.reviewed
    return sentences(
        say("No outcome has been recorded yet.")
        if record.accuracy is None
        else say_n(
            "The verdict was right in {right:,} of {n:,} reviewed consultation ({share}).",
            "The verdict was right in {right:,} of {n:,} reviewed consultations ({share}).",
            record.reviewed,
            right=record.right,
            share=percent(record.accuracy, 0),
        ),
        waiting and say_n("{n:,} is waiting for review.", "{n:,} are waiting for review.", waiting),
        record.suggested
        and say_n("{n:,} has a respondent's suggestion.", "{n:,} have a respondent's suggestion.", record.suggested),
    )


def periods_document(record: TrackRecord) -> Document:
    bars = [
        Bar(
            say("week of {day}", day=date_words(period.name)) if period.unit == "week" else date_words(period.name),
            share := period.right / period.reviewed,
            share,
            written=say("{right:,} of {n:,}", right=period.right, n=period.reviewed),
        )
        for period in record.periods
    ]
    return [Heading(say("Right verdicts over time")), Bars(bars, are_chances=True)] if bars else []


def confusion_words(confusion: Confusion) -> str:
    sentence = (
        later("{actual} was taken for {verdict} ({n:,})")
        if confusion.verdict
        else later("{actual} got no verdict ({n:,})")
    )
    verdict = outcome_words(Outcome.led_by(confusion.verdict))
    return say(sentence, actual=confusion.actual or say("something else"), verdict=verdict, n=confusion.count)


def track_record_document(record: TrackRecord) -> Document:
    confusions: Document = [Heading(say("The commonest confusions"))] if record.confusions else []
    confusions += [bullet(confusion_words(each)) for each in record.confusions]
    return [Text(accuracy_sentence(record)), *periods_document(record), *confusions]
