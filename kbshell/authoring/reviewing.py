"""Reviewing one knowledge base's consultations: recording what they really were, and learning from them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from kbshell.authoring.draft import Draft, edit
from kbshell.authoring.keeping import keep
from kbshell.consulting import actuals
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.listing import Listing, listing_of, saved_consultations
from kbshell.consulting.listing_table import export_consultations
from kbshell.consulting.parsing import settings_of
from kbshell.consulting.resuming import resume
from kbshell.consulting.track_record import TrackRecord, track_record
from kbshell.errors import Error, FileError
from kbshell.storage import consultation_files, folders
from kbshell.storage.open_folder import OpenFolder

Which = Listing | str | PathLike[str]
"""A consultation's listing, its file, or its name in the sessions folder."""


class Review:
    """`filters` are those of `saved_consultations`."""

    def __init__(self, kb: str | PathLike[str]) -> None:
        self._kb, self._source = kb, folders.source_of(folders.find(kb))

    @property
    def categories(self) -> list[str]:
        return list(settings_of(OpenFolder.to_read(self._kb)).form.categories)

    def consultations(self, **filters: str) -> list[Listing]:
        return saved_consultations(self._kb, **filters)

    def track_record(self, **filters: str) -> TrackRecord:
        return track_record(self.consultations(**filters))

    def export(self, output: str | PathLike[str], **filters: str) -> None:
        export_consultations(self.consultations(**filters), output)

    def find(self, which: Which) -> Listing:
        """As it is now."""
        listing = listing_of(consultation_files.locate(which.file if isinstance(which, Listing) else which))
        if listing.knowledge_base != self._source:
            raise FileError(listing.file, "of_another_knowledge_base", name=folders.folder_name(listing.knowledge_base))
        return listing

    def open(self, which: Which) -> Consultation:
        return resume(self._path(which))

    def record(self, which: Which, category: str | None, note: str = "", among: Iterable[str] = ()) -> Listing:
        """What it really was, or None for none of the categories. Those are today's, or else the ones it is `among`,
        and any that its verdict or its suggestion names."""
        listing = self.find(which)
        earlier = [each.category for each in (listing.actual, listing.suggested) if each and each.category]
        names = [*(among or self.categories), *listing.leaders, *listing.also, *earlier]
        actuals.record(Path(listing.file), actuals.actual_among(names, category, note))
        return self.find(listing)

    def confirm(self, which: Which, note: str = "") -> Listing:
        """Record that its verdict was right."""
        listing = self.find(which)
        if listing.leaders[1:]:
            raise Error("no_single_verdict", leaders=listing.leaders)
        return self.record(listing, listing.category, note)

    def forget(self, which: Which) -> Listing:
        """Take the record back."""
        actuals.record(self._path(which), None)
        return self.find(which)

    def accept(self, which: Which) -> Listing:
        """Record what its respondent suggested."""
        if (suggested := self.find(which).suggested) is None:
            raise Error("nothing_suggested")
        return self.record(which, suggested.category, suggested.note)

    def reject(self, which: Which) -> Listing:
        actuals.suggest(self._path(which), None)
        return self.find(which)

    def keep(self, which: Which, kind: str, draft: Draft | None = None) -> None:
        """Make it a "test", a "case" or a "reference" of what it really was: in the `draft`, or else saved at once."""
        if draft is None:
            with edit(self._kb) as opened:
                return self.keep(which, kind, opened)
        if (actual := self.find(which).actual) is None:
            raise Error("not_reviewed")
        return keep(draft, self.open(which), actual.category, kind)

    def delete(self, which: Which) -> None:
        """For good. What was kept from it stays."""
        consultation_files.delete(self._path(which))

    def _path(self, which: Which) -> Path:
        return Path(self.find(which).file)


def review(kb: str | PathLike[str]) -> Review:
    return Review(kb)
