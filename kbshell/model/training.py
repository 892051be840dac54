"""The record of a training run."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kbshell.errors import listed, quoted
from kbshell.model.rows import Floats
from kbshell.model.system import System


@dataclass(frozen=True)
class Training:
    """How training went. `weights` has a row per category and a column per name in `inputs`.

    `curve` holds the corrections of each pass, and `off_scale` the rows of the references that kept `graded` from
    being used.
    """

    method: str
    curve: list[int]
    converged: bool
    inputs: list[str]
    weights: list[list[float]]
    bias: list[float]
    off_scale: list[int] = field(default_factory=list)

    @property
    def passes(self) -> int:
        return len(self.curve)

    @property
    def corrections(self) -> int:
        return sum(self.curve)


@dataclass(frozen=True)
class Miss:
    """A reference that doesn't get its own category. `gets` is the verdict, the tied categories, or empty."""

    row: int
    name: str
    category: str
    gets: list[str]
    overridden: bool

    def sentence(self, method: str) -> str:
        gets = f"a tie between {listed(self.gets)}" if self.gets[1:] else "".join(self.gets) or "no verdict"
        cause = (
            "a rule overrides it. Change the rule or the reference"
            if self.overridden
            else f"the {method} method can't learn it"
        )
        return (
            f"Row {self.row}{f' ({quoted(self.name)})' if self.name else ''} is {self.category} but gets {gets}: "
            f"{cause}."
        )


@dataclass(frozen=True, eq=False)
class Trained:
    """All that is derived from a knowledge base's files. With rules only, there is no training."""

    system: System
    training: Training | None
    misses: list[Miss]
    examples: int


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
