"""A knowledge base's folder, opened in order to change it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from kbshell.consulting.parsing import parse, render
from kbshell.errors import Error, listed
from kbshell.knowledge_base import KnowledgeBase, from_contents
from kbshell.model.definition import Definition
from kbshell.storage import disk, folders, transactions


class Shipped(Error):
    """The knowledge base came with kbshell, so only a copy can be changed."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} comes with kbshell and stays as it is. Make a copy: kbshell new my-{name} --copy {name}"
        )
        self.name = name


class ChangedOnDisk(Error):
    """Someone else changed the files after they were read."""


@dataclass(frozen=True, eq=False)
class Workspace:
    """The folder's `contents` when it was opened. They are empty for a knowledge base that doesn't exist yet.

    `audience` is that of whatever it is being filled from. No file that a save adds is open to more people.
    """

    folder: Path
    contents: folders.Contents
    audience: int = disk.ANYONE

    @classmethod
    def open(cls, name: str | PathLike[str], create: bool = False) -> "Workspace":
        path = Path(name).expanduser()
        is_shipped_name = str(name) == path.name and folders.exists(folders.SHIPPED / path.name)
        if create and not folders.exists(path) and not is_shipped_name:
            for occupied in (path, *(path / file for file in folders.MOST_BYTES)):
                if occupied.is_file():
                    raise Error(f"{occupied} is in the way of a new knowledge base. Choose another folder.")
            return cls(path, {})
        folder = folders.find(name)
        if folders.is_shipped(folder) and folder != path:
            raise Shipped(folder.name)
        return cls(folder, folders.read_contents(folder))

    @classmethod
    def read(cls, name: str | PathLike[str]) -> "Workspace":
        """For looking only, which a shipped knowledge base allows too."""
        folder = folders.find(name)
        return cls(folder, folders.read_contents(folder))

    @cached_property
    def definition(self) -> Definition | None:
        return parse(self.folder, self.contents) if self.contents else None

    def render(self, definition: Definition, renamed: Mapping[str, str] | None = None) -> folders.Contents:
        return render(definition, self.definition, self.contents, renamed or {})

    def trained(self, contents: folders.Contents) -> KnowledgeBase:
        """What loading would give if these were the files."""
        return from_contents(self.folder, contents)

    def save(self, contents: folders.Contents, summary: str, overwrite: bool = False) -> "Workspace":
        """Write all the files in one step, unless they have changed on the disk since they were read."""
        for name, data in contents.items():
            disk.check_size(self.folder / name, len(data), folders.MOST_BYTES[name])
        with disk.reporting(self.folder, "write to"):
            self.folder.mkdir(self.audience, parents=True, exist_ok=True)
        with transactions.locked(self.folder, folders.MOST_BYTES):
            current = folders.read_contents(self.folder)
            if (changed := [n for n in folders.MOST_BYTES if current.get(n) != self.contents.get(n)]) and not overwrite:
                raise ChangedOnDisk(f"{listed(changed)} changed on the disk after it was read, so nothing was saved.")
            audience = self.audience & folders.audience_of(self.folder)
            transactions.commit(self.folder, current, contents, summary, audience=audience)
        return Workspace(self.folder, contents)


@contextmanager
def exclusively(name: str | PathLike[str], create: bool = False) -> Iterator[Workspace]:
    """A workspace that no other kbshell changes meanwhile. One that doesn't exist yet isn't created to be locked."""
    workspace = Workspace.open(name, create)
    if not workspace.contents:
        yield workspace
        return
    with transactions.locked(workspace.folder, folders.MOST_BYTES):
        yield Workspace(workspace.folder, folders.read_contents(workspace.folder))
