"""The conversation that goes through consultations, and asks what each really was."""

from functools import partial

from kbshell.authoring.draft import draft
from kbshell.authoring.reviewing import Review
from kbshell.consulting.listing import Listing
from kbshell.errors import Error
from kbshell.model import words
from kbshell.presentation.document import Heading, Text, remark, warning
from kbshell.presentation.language import date_words, later, listed, say, sentences
from kbshell.presentation.wording.answer_words import answer_list
from kbshell.presentation.wording.editing_words import undo_hint
from kbshell.presentation.wording.review_words import review_document
from kbshell.terminal.changing import save_after_preview
from kbshell.terminal.interview import Interview
from kbshell.terminal.prompts import Objection

_KINDS = {"test": later("test"), "case": later("case"), "reference": later("reference")}


def go_through(kb: str, review: Review, listings: list[Listing], interview: Interview) -> None:
    """Raises EOFError when the user quits."""
    categories = list(review.categories)
    how = say(
        "Type a category, y if the verdict was right, a to accept a suggestion, 0 for none of the categories, "
        "or q to quit. Enter skips one."
    )
    for number, listing in enumerate(listings, 1):
        title = say("{number} of {count}:", number=number, count=len(listings))
        interview.show(Heading(sentences(title, listing.subject, f"({date_words(listing.date[:10])})"), main=True))
        try:
            consultation = review.open(listing)
            interview.show(*answer_list(consultation.kb.form.questions, consultation.answers))
        except Error as error:
            interview.show(warning(str(error)))
        interview.show(*review_document(listing), remark(how, depth=0))
        if interview.ask(say("What was it really?"), partial(_record, review, listing), categories):
            offer = say("Keep it as a test, a case or a reference? (Enter for no)")
            interview.ask(offer, partial(_keep, kb, review, listing, interview), list(map(say, _KINDS.values())))


def keep_and_save(kb: str, review: Review, listing: Listing, kind: str, interview: Interview, ask: bool) -> None:
    review.keep(listing, kind, opened := draft(kb))
    if save_after_preview(opened, interview, ask):
        interview.show(Text(sentences(say("Saved."), undo_hint(kb))))


def _record(review: Review, listing: Listing, reply: str) -> Listing | None:
    """A category's own name comes before the letters."""
    word = words.fold(reply)
    if word not in map(words.fold, review.categories):
        if word in ("q", "quit"):
            raise EOFError
        if words.yes_or_no(word) == words.YES and word != "1":
            return review.confirm(listing)
        if word in ("a", "accept"):
            return review.accept(listing)
        if word in ("0", "none"):
            return review.record(listing, None)
    return review.record(listing, reply) if word else None


def _keep(kb: str, review: Review, listing: Listing, interview: Interview, reply: str) -> None:
    word = words.fold(reply)
    if not word or words.yes_or_no(word) == words.NO:
        return
    kinds = [kind for kind, name in _KINDS.items() if kind.startswith(word) or say(name).startswith(word)]
    if not kinds:
        raise Objection(say("Please answer {expects}.", expects=listed(map(say, _KINDS.values()), "or")))
    keep_and_save(kb, review, listing, kinds[0], interview, ask=True)
