"""The record of a training run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from kbshell.errors import Message, at_rows
from kbshell.model.rows import Floats

MissCause = Literal["overridden", "outranked", "not learned", "off scale"]
"""By a rule; by another reference; by a textbook method or points; and by the order of a scale."""


@dataclass(frozen=True)
class Miss:
    """A reference that doesn't get its own category. `gets` is the verdict, the tied categories, or empty."""

    row: int
    name: str
    category: str
    gets: list[str]
    overridden: bool
    cause: MissCause

    def message(self, method: str) -> Message:
        row = Message("named_row", row=self.row, name=self.name) if self.name else at_rows(self.row)
        unlearned = "other_total" if method == "points" else "not_learned"
        kind = {"not learned": unlearned, "off scale": "off_scale"}.get(self.cause, self.cause)
        gets = Message("outcome", leaders=self.gets)
        return Message(kind, row=row, category=self.category, gets=gets, method=method)


@dataclass(frozen=True)
class Training:
    """How training went. `weights` has a row per category and a column per name in `inputs`.

    `curve` holds the corrections of each pass, and `off_scale` the rows of the references that don't fit one scale
    with the others. `examples` counts the references and cases.
    """

    method: str
    curve: list[int]
    converged: bool
    inputs: list[str]
    weights: list[list[float]]
    bias: list[float]
    off_scale: list[int]
    examples: int

    @property
    def learned_off_scale(self) -> list[int]:
        """The `off_scale` rows, if `margin` took over to learn them. Under `graded` they are misses."""
        return self.off_scale if self.method == "margin" else []

    @property
    def passes(self) -> int:
        return len(self.curve)

    @property
    def corrections(self) -> int:
        return sum(self.curve)


@dataclass(frozen=True, eq=False)
class Presentation:
    """One step of training: the weights and scores before it, and the categories whose weights it lowered."""

    pass_number: int
    inputs: Floats
    category: int
    weights: Floats
    scores: Floats
    lowered: list[int]


Observer = Callable[[Presentation], None]
