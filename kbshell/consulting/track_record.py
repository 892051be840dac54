"""How right the verdicts have been, by the outcomes that the owner recorded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from kbshell.consulting.listing import Listing

_MOST_PERIODS = 24
_MOST_CONFUSIONS = 10
_DAY, _MONTH, _YEAR = len("2027-01-31"), len("2027-01"), len("2027")


@dataclass(frozen=True)
class Period:
    """Its `name` is a day, a month or a year in ISO form."""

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
    reviewed = sorted((each for each in listings if each.right is not None), key=lambda each: each.date)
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
    """Days, or months or years where those would be too many."""
    few = (length for length in (_DAY, _MONTH) if len({each.date[:length] for each in reviewed}) <= _MOST_PERIODS)
    length = next(few, _YEAR)
    groups = ((name, list(group)) for name, group in groupby(reviewed, lambda each: each.date[:length]))
    return [Period(name, len(group), sum(bool(each.right) for each in group)) for name, group in groups]
