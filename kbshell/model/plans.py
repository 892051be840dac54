"""The case splits that show that some answers force an outcome. Search finds them, and Prolog checks them."""

from typing import NamedTuple


class Split(NamedTuple):
    """A plan for each answer in one question's domain. None needs no further split."""

    question: int
    cases: list["Split | None"]


class Plans(NamedTuple):
    """The split that rules need, and (leader, rival, split) for each comparison of scores that needs one."""

    rules: Split | None
    duels: list[tuple[int, int, Split | None]]
