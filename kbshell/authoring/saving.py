"""Saving a draft with its author's consent, and taking a save back."""

from collections.abc import Iterator
from os import PathLike

from kbshell.authoring.draft import Draft, Refused
from kbshell.authoring.preview import Preview
from kbshell.errors import Error
from kbshell.storage import folders, transactions
from kbshell.storage.open_folder import exclusively
from kbshell.storage.transactions import Save


def steps_to_save(draft: Draft) -> Iterator[Refused | Preview]:
    """What the author must agree to, one step at a time. Going on agrees to a step; stopping saves nothing.

    A Refused that is yielded offers its `switch` of method. One with none to offer is raised, as ChangedOnDisk is.
    """
    try:
        draft.validate()
    except Refused as refused:
        if not refused.switch:
            raise
        yield refused
        draft.set_method(refused.switch)
        draft.validate()
    yield draft.preview()
    draft.save()


def history(kb: str | PathLike[str]) -> list[Save]:
    """The saves that are kept, the latest first."""
    return transactions.saves(folders.find(kb))


def undo(kb: str | PathLike[str], dry_run: bool = False, only: str = "") -> str:
    """Restore the files exactly as they were before the last save, and say what that save did. With `only`, the last
    save must be the one that has this id."""
    with exclusively(kb) as folder:
        if only and only not in [save.id for save in transactions.saves(folder.path)[:1]]:
            raise Error("not_the_last_save")
        entry, summary, before = transactions.last_change(
            folder.path, folder.contents, folders.MOST_BYTES, folders.TESTS
        )
        if folders.SETTINGS not in before:
            raise Error("nothing_earlier", path=folder.path)
        if not dry_run:
            transactions.commit(folder.path, folder.contents, before, "undo", entry, folders.audience_of(folder.path))
    return summary
