"""What is assessed: the categories that a verdict can be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from kbshell.errors import AnswerError
from kbshell.model import words


@dataclass(frozen=True)
class Categories:
    """With `ranked`, they are the grades of a scale. `column` is their header in the user's own tables. `best` is the
    first or the last of them, where the expert has said which end is the better. `formerly` pairs those that were
    renamed with their earlier names, the oldest first.

    Code names a category by its position, `c`.
    """

    names: tuple[str, ...]
    ranked: bool = False
    column: str = ""
    best: str = ""
    formerly: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def __getitem__(self, c: int) -> str:
        return self.names[c]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def position(self, name: str) -> int:
        key = words.fold(str(name))
        key = key if key in self._positions else key.rstrip(".")
        if key not in self._positions and (number := words.read_number(key.replace(",", "."))) is not None:
            key = words.write_number(number)  # A spreadsheet may have re-saved 2 as 2.0.
        if key not in self._positions:
            raise AnswerError("no_category", name=name, known=self.names)
        return self._positions[key]

    def spelled(self, name: str) -> str:
        """A category's name as its author wrote it."""
        return self.names[self.position(name)]

    def today(self, name: str) -> str:
        """What a category that once had this name is called now."""
        if name in self.names:
            return name
        return next((now for now, earlier in self.formerly if name in earlier), name)

    def sort_key(self, c: int) -> tuple[str, str]:
        """For training, whose result must depend neither on their order nor on any renaming."""
        name = self.names[c]
        return next(iter(dict(self.formerly).get(name, ())), name).casefold(), name.casefold()

    def renamed(self, old: str, new: str) -> Categories:
        earlier = dict(self.formerly)
        earlier[new] = tuple(dict.fromkeys([*earlier.pop(old, ()), old]))
        names = tuple(new if name == old else name for name in self.names)
        return replace(self, names=names, best=new if self.best == old else self.best, formerly=tuple(earlier.items()))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {words.fold(name): c for c, name in enumerate(self.names)}
