"""Reviewing consultations. They are always those of the whole."""

import io
from typing import Any

from fastapi import Response

from kbshell.authoring.items.fields import ANSWER
from kbshell.authoring.items.item_edits import Edit
from kbshell.authoring.keeping import kept_as
from kbshell.authoring.reviewing import Review
from kbshell.consulting.actuals import LONGEST_NOTE
from kbshell.consulting.listing import Listing
from kbshell.consulting.listing_table import write_consultations
from kbshell.consulting.track_record import track_record
from kbshell.errors import Error
from kbshell.model.outcome import Actual
from kbshell.presentation.language import date_words
from kbshell.presentation.wording import review_words
from kbshell.presentation.wording.answer_words import answer_list
from kbshell.presentation.wording.verdict_words import brief_verdict_document
from kbshell.web.workbench.desk import Desk, Handler
from kbshell.web.workbench.draft_pages import with_answers
from kbshell.web.workbench.item_pages import edit_id

_FILTERS = ("subject", "since", "until", "verdict", "actual", "status")
_A_PAGE = 50
_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def consultations(desk: Desk) -> Response:
    """The latest first."""
    filters = _filters(desk)
    listings = _review(desk).consultations(**filters)
    return desk.page(
        "consultations.html",
        filters=filters,
        pages=desk.paged("consultations", listings[::-1], _A_PAGE),
        record=track_record(listings),
        words=review_words,
        date_words=date_words,
    )


def export(desk: Desk) -> Response:
    ending, stream = ".csv" if desk.asked("as") == "csv" else ".xlsx", io.BytesIO()
    write_consultations(stream, ending, _review(desk).consultations(**_filters(desk)))
    attachment = f'attachment; filename="consultations{ending}"'
    return Response(stream.getvalue(), media_type=_MEDIA_TYPES[ending], headers={"Content-Disposition": attachment})


def consultation(desk: Desk, problem: Error | None = None) -> Response:
    review = _review(desk)
    listing = _listing(desk, listings := review.consultations())
    waiting = [each for each in listings if each.has_status("unreviewed") and each.file != listing.file]
    values: dict[str, Any] = {"verdict": [], "answers": [], "to_try": ""}
    try:
        opened = review.open(listing)
        answers = opened.answers_for(desk.draft.form.questions)
        values = {
            "verdict": brief_verdict_document(opened.verdict()) if listing.finished else [],
            "answers": answer_list(opened.kb.form.questions, opened.answers),
            "to_try": with_answers(desk, "try", ANSWER, answers),
        }
    except Error as error:  # It can still be reviewed, and deleted.
        problem = problem or error
    return desk.page(
        "consultation.html",
        problem,
        listing=listing,
        seen=_mark_of(listing),
        kept_as=kept_as(desk.draft, listing.name),
        following=waiting[-1] if waiting else None,
        words=review_words,
        date_words=date_words,
        longest_note=LONGEST_NOTE,
        **values,
    )


def act(desk: Desk) -> Response:
    """The button that was pressed is posted as `do`, or `keep`."""
    review, action = _review(desk), desk.posted("do")
    listing = _listing(desk, review.consultations())
    back = desk.posted("then") or desk.address("consultation", name=listing.name)
    try:
        if action == "delete":
            review.delete(listing)
            return desk.go(desk.address("consultations"), notice="deleted")
        if kind := desk.posted("keep"):
            fields = {"file": listing.file, "as": kind, "category": desk.posted("category")}
            made = desk.shared.apply(Edit(edit_id(desk), "kept", fields=fields))
            if made and made.made:
                return desk.go(desk.address("reference", key=made.made[0]), notice="narrow")
            return desk.go(back, notice="added")
        if action == "record":  # So a suggestion is accepted as it was shown, which it may no longer be.
            wanted = Actual(desk.posted("category") or None, desk.posted("note"))
            if listing.actual not in (None, wanted) and desk.posted("seen") != _mark_of(listing):
                raise Error("recorded_meanwhile", category=review_words.actual_words(wanted), note=wanted.note)
            review.record(listing, wanted.category, wanted.note)
        elif action in ("reject", "forget"):
            (review.reject if action == "reject" else review.forget)(listing)
    except Error as error:
        return consultation(desk, error)
    return desk.go(back)


def _review(desk: Desk) -> Review:
    return Review(desk.workshop.root, desk.draft.form.categories)


def _mark_of(listing: Listing) -> str:
    """It differs after any change to the record."""
    return ascii(listing.actual)


def _filters(desk: Desk) -> dict[str, str]:
    return {name: desk.asked(name) for name in _FILTERS}


def _listing(desk: Desk, listings: list[Listing]) -> Listing:
    """Only a name from the list will do, and no path."""
    name = desk.asked("name")
    found = next((each for each in listings if name in each.file and each.name == name), None)
    if found is None:
        raise Error("consultation_gone")
    return found.in_todays_names(desk.draft.form.categories)


PAGES: dict[str, Handler] = {"consultations": consultations, "consultation": consultation, "export": export}
ACTIONS: dict[str, Handler] = {"consultation": act}
