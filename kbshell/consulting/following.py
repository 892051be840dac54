"""A knowledge base that follows its files."""

from contextlib import nullcontext, suppress
from os import PathLike
from pathlib import Path

from kbshell.consulting.knowledge_base import KnowledgeBase, load
from kbshell.errors import Error
from kbshell.storage import disk, folders
from kbshell.storage.open_folder import OpenFolder


class Followed:
    """While its files can't be loaded, it stays as it last was. One that is `unfinished` need never have loaded."""

    def __init__(self, name: str | PathLike[str], unfinished: bool = False) -> None:
        self._folder = (Path(name) if unfinished else folders.find(name)).absolute()
        self.source = folders.source_of(self._folder)
        self.loaded: KnowledgeBase | None = None
        self._stamp: object = None
        with suppress(Error) if unfinished else nullcontext():
            self.refresh()

    @property
    def kb(self) -> KnowledgeBase:
        if self.loaded is None:
            raise Error("not_ready")
        return self.loaded

    @property
    def language(self) -> str:
        return self.loaded.form.language if self.loaded else ""

    def refresh(self) -> None:
        """Raises Error once for each change that can't be loaded."""
        if (stamp := stamp_with_parts(self._folder)) != self._stamp:
            self._stamp = stamp
            self.loaded = load(self._folder)


def stamp_with_parts(folder: Path) -> object:
    """A value that differs after any change to a knowledge base or its parts."""
    own, settings = folders.stamp(folder), folder / folders.SETTINGS
    try:
        opened = OpenFolder(folder, {settings.name: disk.read_bytes(settings, folders.MOST_BYTES[settings.name])})
        return own, list(map(stamp_with_parts, opened.part_paths))
    except Error:
        return own
