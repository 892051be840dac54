"""Reviewing one knowledge base's consultations: recording what they really were, and learning from them."""

from os import PathLike
from pathlib import Path

from kbshell.authoring.draft import Draft, edit
from kbshell.authoring.keeping import keep
from kbshell.consulting import actuals
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.listing import Listing, categories_of, listing_of, saved_consultations
from kbshell.consulting.listing_table import export_consultations
from kbshell.consulting.resuming import resume
from kbshell.consulting.track_record import TrackRecord, track_record
from kbshell.errors import Error, FileError
from kbshell.model import words
from kbshell.model.categories import Categories
from kbshell.storage import consultation_files, folders

Which = Listing | str | PathLike[str]
"""A consultation's listing, its file, its name in the sessions folder, or a subject that no other has."""


class Review:
    """`filters` are those of `saved_consultations`. The `categories` are the saved ones, unless a draft's are given."""

    def __init__(self, kb: str | PathLike[str], categories: Categories | None = None) -> None:
        self._kb, self._source, self._categories = kb, folders.source_of(folders.find(kb)), categories

    @property
    def categories(self) -> Categories:
        return self._categories or categories_of(self._kb)

    def consultations(self, **filters: str) -> list[Listing]:
        return saved_consultations(self._kb, **filters)

    def track_record(self, **filters: str) -> TrackRecord:
        return track_record(self.consultations(**filters))

    def export(self, output: str | PathLike[str], **filters: str) -> None:
        export_consultations(self.consultations(**filters), output)

    def find(self, which: Which) -> Listing:
        """As it is now."""
        return self._as_saved(which).in_todays_names(self.categories)

    def open(self, which: Which) -> Consultation:
        return resume(self._path(which))

    def record(self, which: Which, category: str | None, note: str = "") -> Listing:
        """What it really was, or None for none of the categories. It may be one that only the consultation still
        names."""
        saved, categories = self._as_saved(which), self.categories
        earlier = [each.category for each in (saved.actual, saved.suggested) if each and each.category]
        as_then = {categories.today(name): name for name in [*earlier, *saved.leaders, *saved.also]}
        actual = actuals.actual_among([*categories, *as_then], category, note)
        actuals.record(Path(saved.file), actual.renamed(lambda name: as_then.get(name, name)))
        return self.find(saved)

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
        return Path(self._as_saved(which).file)

    def _as_saved(self, which: Which) -> Listing:
        path = consultation_files.locate(which.file if isinstance(which, Listing) else which)
        if isinstance(which, str) and not path.is_file():
            named = [each for each in self.consultations() if words.fold(each.subject) == words.fold(which)]
            if len(named) != 1:
                raise Error("several_consultations" if named else "no_consultation", name=which)
            path = Path(named[0].file)
        listing = listing_of(path)
        if listing.knowledge_base != self._source:
            raise FileError(path, "of_another_knowledge_base", name=folders.folder_name(listing.knowledge_base))
        return listing


def review(kb: str | PathLike[str]) -> Review:
    return Review(kb)
