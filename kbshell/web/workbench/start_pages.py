"""Starting a knowledge base or a part, and importing a table."""

from collections.abc import Mapping
from typing import Any

from fastapi import Response
from starlette.datastructures import UploadFile

from kbshell.authoring import creating
from kbshell.authoring.importing import first_rows
from kbshell.authoring.typed_questions import lines_in
from kbshell.errors import Error
from kbshell.presentation.wording.import_words import reading_words, upload_document
from kbshell.presentation.wording.reading_words import spellings_phrase
from kbshell.web.guard import MOST_OWNER_BYTES
from kbshell.web.workbench.desk import Desk, Handler

_ROLE = "role."
_SAMPLE_ROWS = 4


def start_page(desk: Desk, problem: Error | None = None) -> Response:
    if desk.workshop.exists(desk.part):
        return desk.go(desk.address())
    return desk.page("begin.html", problem, examples=creating.examples(), most_bytes=MOST_OWNER_BYTES)


def start(desk: Desk) -> Response:
    try:
        if example := desk.posted("example"):
            desk.workshop.start_from_example(desk.part, example)
        else:
            desk.workshop.start(desk.part, *map(desk.posted, ("title", "categories", "questions", "kind")))
    except Error as error:
        if desk.workshop.exists(desk.part) and not example:
            raise
        return start_page(desk, error)
    return desk.go(desk.address())


def new_part(desk: Desk) -> Response:
    title = desk.asked("title")
    return desk.go(desk.address("start", part=desk.workshop.new_part(desk.part, title), title=title))


def upload_page(desk: Desk) -> Response:
    return desk.page("upload.html", most_bytes=MOST_OWNER_BYTES)


def upload(desk: Desk) -> Response:
    file = desk.form.get("table")
    if not (isinstance(file, UploadFile) and file.filename):
        raise Error("no_file_chosen")
    id = desk.workshop.keep_upload(file.filename, file.file.read())
    return desk.go(desk.address("reading", upload=id, rows=desk.posted("rows")))


def reading(desk: Desk, problem: Error | None = None) -> Response:
    """How an upload would be read. The corrections are in the address."""
    table, how = desk.workshop.upload(desk.asked("upload")), _how(desk.query)
    sample, result = [], None
    try:
        sample = first_rows(table, _SAMPLE_ROWS, how["sheet"], how["encoding"], how["transpose"], not how["as_cases"])
        result = desk.workshop.import_upload(desk.part, desk.asked("upload"), dry_run=True, **how)
    except Error as error:
        problem = problem or error
    return desk.page(
        "reading.html",
        problem,
        status=200,  # A reading that fails is there to be corrected.
        file=table.name,
        columns=list(zip(*sample, strict=True)),
        read={each.column: each for each in result.columns} if result else {},
        document=upload_document(result) if result else [],
        reading_words=reading_words,
        spellings_phrase=spellings_phrase,
    )


def import_(desk: Desk) -> Response:
    """Only the reading that was shown is saved. If it has been corrected since, the new one is shown first."""
    posted = {name: value for name, value in desk.form.items() if value and isinstance(value, str)}
    if _how(posted) != _how(desk.query):
        return desk.go(desk.address("reading", **posted), notice="reread")
    try:
        desk.workshop.import_upload(desk.part, desk.asked("upload"), dry_run=False, **_how(posted))
    except Error as error:
        return reading(desk, error)
    return desk.go(desk.address(), notice="imported")


def _how(given: Mapping[str, str]) -> dict[str, Any]:
    """The corrections, as `import_upload` takes them."""
    roles = {name.removeprefix(_ROLE): role for name, role in sorted(given.items()) if name.startswith(_ROLE)}
    return {
        "as_cases": given.get("rows") == "cases",
        **{name: given.get(name, "").strip() for name in ("sheet", "encoding", "category")},
        **{name: bool(given.get(name)) for name in ("transpose", "strict", "first_hit", "again")},
        **{name: lines_in(given.get(name, "")) for name in ("ranked", "dont_know", "option")},
        **{
            kind: [name for name, role in roles.items() if role == kind]
            for kind in ("choice", "number", "multi", "drop")
        },
        "decimal": mark if (mark := given.get("decimal")) in (".", ",") else "",
    }


PAGES: dict[str, Handler] = {"start": start_page, "new-part": new_part, "upload": upload_page, "reading": reading}
ACTIONS: dict[str, Handler] = {"start": start, "upload": upload, "reading": import_}
