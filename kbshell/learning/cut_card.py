"""A scale's points per cut, to which the references' limits are added before it becomes a scorecard."""

from dataclasses import dataclass, field

import numpy as np

from kbshell.model.grade_limits import Limit
from kbshell.model.rows import Flags, Ints
from kbshell.model.scale import Scale
from kbshell.model.scorecard import Scorecard, Term

LEVEL = 1000
"""The points that make one level."""
_CLEARANCE = 100
"""The points by which a limit is kept."""


@dataclass(eq=False)
class CutCard:
    """Points per slot and cut. Each of the `zones` marks slots, and has points where all the answers lie in it."""

    offsets: Ints
    points: Ints
    bias: Ints
    zones: list[Flags] = field(default_factory=list)
    zone_points: list[Ints] = field(default_factory=list)

    def add(self, zone: Flags, points: Ints) -> None:
        """A zone that tests one question needs no term."""
        tested = ~np.logical_and.reduceat(zone, self.offsets[:-1])
        if tested.sum() == 1:
            self.points[zone & tested.repeat(np.diff(self.offsets))] += points
        elif not tested.any():
            self.bias += points
        elif points.any():
            self.zones.append(zone)
            self.zone_points.append(points)

    def keep(self, limit: Limit) -> None:
        """Add what it takes for all answers in a limit's zone to stay on their side of each cut."""
        sign, zone, starts = -1 if limit.is_cap else 1, limit.zone, self.offsets[:-1]
        inside = np.where(zone[:, None], sign * self.points, np.iinfo(np.int64).max)
        least = sign * self.bias + np.minimum.reduceat(inside, starts).sum(axis=0)
        if self.zones:
            zones, points = np.array(self.zones), sign * np.array(self.zone_points)
            always = zones[:, zone].all(axis=1)
            sometimes = np.logical_or.reduceat(zones & zone, starts, axis=1).all(axis=1)
            least += always @ points.clip(0) + sometimes @ points.clip(max=0)
        is_beyond = (np.arange(len(self.bias)) >= limit.level) == limit.is_cap
        self.add(zone, sign * (_CLEARANCE - least) * (is_beyond & (least <= 0)))

    def scorecard(self, scale: Scale) -> Scorecard:
        """Each grade scores what the one below does, plus the cut between them. No two tie, since their scores leave
        different remainders."""

        def by_grade(points: Ints) -> Ints:
            return np.asarray(np.insert(points, 0, 0, axis=-1).cumsum(axis=-1)[..., scale.levels] * scale.count)

        def term(zone: Flags) -> Term:
            blocks = enumerate(np.split(zone, self.offsets[1:-1]))
            return tuple(
                (q, state) for q, block in blocks if not block.all() for state in np.flatnonzero(block).tolist()
            )

        term_points = np.array(self.zone_points, np.int64).reshape(-1, len(self.bias))
        return Scorecard(
            self.offsets,
            by_grade(self.points),
            by_grade(self.bias) - scale.levels,
            tuple(map(term, self.zones)),
            by_grade(term_points),
            LEVEL * scale.count,
        )
