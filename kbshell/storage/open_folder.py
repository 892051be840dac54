"""A knowledge base's files as they were at one moment, and saving others in their place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kbshell.errors import Error, Message
from kbshell.speaking import ENGLISH, speaking
from kbshell.storage import disk, folders, transactions


class Shipped(Error):
    """The knowledge base came with kbshell, so only a copy can be changed."""


class ChangedOnDisk(Error):
    """Someone else changed the files after they were read."""


@dataclass(frozen=True, eq=False)
class OpenFolder:
    """The `contents` are empty for a knowledge base that doesn't exist yet.

    `audience` is that of whatever it is being filled from. No file that a save adds is open to more people.
    """

    path: Path
    contents: folders.Contents
    audience: int = disk.ANYONE

    @classmethod
    def to_read(cls, name: str | PathLike[str], create: bool = False) -> OpenFolder:
        """With `create`, there need be no knowledge base there yet."""
        path = Path(name).expanduser()
        if create and not folders.exists(path) and not folders.shipped(name):
            for occupied in (path, *(path / file for file in folders.MOST_BYTES)):
                if occupied.is_file():
                    raise Error("in_the_way", path=occupied)
            return cls(path, {})
        return cls.at(folders.find(name))

    @classmethod
    def at(cls, path: Path) -> OpenFolder:
        return cls(path, folders.read_contents(path))

    @property
    def part_paths(self) -> list[Path]:
        """The folders of the knowledge bases that answer some of its questions."""
        settings, path = self.contents.get(folders.SETTINGS, b""), self.path / folders.SETTINGS
        if b"verdict" not in settings:  # Most have none, and start sooner without a reader of TOML.
            return []
        from kbshell.storage.settings import part_folders

        return part_folders(disk.decode(settings, path), path)

    @classmethod
    def to_change(cls, name: str | PathLike[str], create: bool = False) -> OpenFolder:
        if folders.shipped(name):
            raise Shipped("shipped", name=str(name))
        return cls.to_read(name, create)

    def save(self, contents: folders.Contents, summary: Message, overwrite: bool = False) -> OpenFolder:
        """Write all the files in one step, unless they have changed on the disk since they were read."""
        for name, data in contents.items():
            disk.check_size(self.path / name, len(data), folders.MOST_BYTES[name])
        with disk.reporting(self.path, "cannot_write_folder"):
            self.path.mkdir(self.audience, parents=True, exist_ok=True)
        with transactions.locked(self.path, folders.MOST_BYTES):
            current = folders.read_contents(self.path)
            changed = [name for name in folders.MOST_BYTES if current.get(name) != self.contents.get(name)]
            if changed and not overwrite:
                raise ChangedOnDisk("changed_on_disk", files=changed)
            audience = self.audience & folders.audience_of(self.path)
            with speaking(ENGLISH):
                said = str(summary)
            transactions.commit(self.path, current, contents, said, audience=audience)
        return OpenFolder(self.path, contents)


@contextmanager
def exclusively(name: str | PathLike[str], create: bool = False) -> Iterator[OpenFolder]:
    """A folder that no other kbshell changes meanwhile. One that doesn't exist yet isn't created to be locked."""
    folder = OpenFolder.to_change(name, create)
    if not folder.contents:
        yield folder
        return
    with transactions.locked(folder.path, folders.MOST_BYTES):
        yield OpenFolder(folder.path, folders.read_contents(folder.path))
