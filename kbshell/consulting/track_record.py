"""How right the verdicts have been, by the outcomes that the owner recorded."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from kbshell.consulting.listing import Listing

_MOST_PERIODS = 13
_MOST_CONFUSIONS = 10


def _monday_of(day: str) -> str:
    with suppress(ValueError, OverflowError):  # A saved file may hold any text there.
        found = date.fromisoformat(day)
        return (found - timedelta(found.weekday())).isoformat()
    return day


_NAMES: dict[str, Callable[[str], str]] = {
    "day": lambda day: day,
    "week": _monday_of,
    "month": lambda day: day[:7],
    "year": lambda day: day[:4],
}


@dataclass(frozen=True)
class Period:
    """Its `name` is in ISO form: that of a day, of a week's Monday, of a month or of a year."""

    unit: str
    name: str
    reviewed: int
    right: int


@dataclass(frozen=True)
class Confusion:
    """`verdict` is the category, the tied or possible ones, or empty. An `actual` of None is none of the categories."""

    verdict: list[str]
    actual: str | None
    count: int


@dataclass(frozen=True)
class TrackRecord:
    """Of the `finished` consultations, some were `reviewed`. A `suggested` outcome counts only once it is accepted."""

    finished: int
    reviewed: int
    right: int
    suggested: int
    periods: list[Period]
    confusions: list[Confusion]

    @property
    def accuracy(self) -> float | None:
        return self.right / self.reviewed if self.reviewed else None


def track_record(listings: Sequence[Listing]) -> TrackRecord:
    reviewed = [each for each in listings if each.right is not None]
    wrong = Counter((tuple(each.leaders), each.actual.category) for each in reviewed if each.actual and not each.right)
    return TrackRecord(
        finished=sum(each.finished for each in listings),
        reviewed=len(reviewed),
        right=len(reviewed) - wrong.total(),
        suggested=sum(each.suggested is not None for each in listings),
        periods=_periods(reviewed),
        confusions=[Confusion(list(said), was, count) for (said, was), count in wrong.most_common(_MOST_CONFUSIONS)],
    )


def _periods(reviewed: list[Listing]) -> list[Period]:
    """The shortest of which there aren't too many."""
    by_day, right_by_day = (
        Counter(each.date[:10] for each in reviewed),
        Counter(each.date[:10] for each in reviewed if each.right),
    )
    unit = next((unit for unit, name in _NAMES.items() if len(set(map(name, by_day))) <= _MOST_PERIODS), "year")
    groups = ((name, list(days)) for name, days in groupby(sorted(by_day), _NAMES[unit]))
    return [
        Period(unit, name, sum(by_day[day] for day in days), sum(right_by_day[day] for day in days))
        for name, days in groups
    ]
