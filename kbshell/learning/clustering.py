"""The textbook's clustering methods, on points that may lack some coordinates (NaN).

None of them compares every point with every other.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from kbshell.errors import Error
from kbshell.model.rows import Floats, Ints

MOST_GROUPS = 300
_TURNS = 300
"""A budget for K-means, which usually settles far sooner."""


@dataclass(frozen=True, eq=False)
class Clustering:
    """Each point's group, and each group's prototype."""

    labels: Ints
    prototypes: Floats


class Points:
    """Distances use the coordinates that a point has, scaled up to all of them."""

    def __init__(self, points: ArrayLike) -> None:
        x = np.asarray(points)
        if x.ndim != 2 or not x.size:
            raise Error("bad_points")
        missing = np.isnan(x)
        self.x = np.where(missing, 0, x) if missing.any() or x.dtype.kind == "f" else x.astype(float)
        self.present = (~missing).astype(self.x.dtype) if missing.any() else None
        self.centre = self.x.sum(axis=0) / (~missing).sum(axis=0).clip(1)
        self._squares = np.einsum("ij,ij->i", self.x, self.x)[:, None]

    def __len__(self) -> int:
        return len(self.x)

    def at(self, which: Ints | list[int]) -> Floats:
        """Some points as prototypes, with the overall mean where they lack a coordinate."""
        return self.x[which] if self.present is None else np.where(self.present[which], self.x[which], self.centre)

    def squared(self, prototypes: Floats) -> Floats:
        """The squared distance from each point to each prototype."""
        z = prototypes.astype(self.x.dtype)
        if self.present is None:
            squared = self._squares - 2 * self.x @ z.T + (z**2).sum(axis=1)
        else:
            squared = (self._squares - 2 * self.x @ z.T + self.present @ (z**2).T) / self.present.mean(
                axis=1, keepdims=True
            ).clip(1e-9)
        return np.asarray(squared.clip(0))

    def distances(self, i: int) -> Floats:
        """From each point to one of them, rounded so that equal distances compare as equal."""
        squared = self.squared(self.at([i]))[:, 0].astype(float)
        return np.asarray(np.sqrt(squared.round(9 if self.x.itemsize == 8 else 3)))

    def means(self, labels: Ints, before: Floats) -> Floats:
        """Each group's mean. Where a group has no value, it keeps the one from before."""
        members = (labels == np.arange(len(before))[:, None]).astype(self.x.dtype)
        counts = members.sum(axis=1, keepdims=True) if self.present is None else members @ self.present
        return np.where(counts > 0, members @ self.x / counts.clip(1), before)


def threshold(points: ArrayLike, limit: float, most: int = MOST_GROUPS) -> Clustering:
    """In order, a point within `limit` of a prototype joins the nearest, and any other becomes a prototype."""
    space = Points(points)
    nearest, labels, chosen = np.full(len(space), np.inf), np.zeros(len(space), np.intp), [0]
    while True:
        start = chosen[-1]
        distances = space.distances(start)
        closer = (distances < nearest) & (np.arange(len(space)) >= start)
        nearest[closer], labels[closer] = distances[closer], len(chosen) - 1
        nearest[start], labels[start] = 0, len(chosen) - 1
        if not (nearest > limit).any():
            return Clustering(labels, space.at(chosen))
        if len(chosen) == most:
            raise Error("threshold_too_small", most=most)
        chosen.append(int((nearest > limit).argmax()))


def maximin(points: ArrayLike, fraction: float = 0.5) -> Clustering:
    """The point farthest from its prototype becomes one, while it is farther than `fraction` of their mean distance."""
    space = Points(points)
    nearest, labels, chosen, total = space.distances(0), np.zeros(len(space), np.intp), [0], 0.0
    while nearest.max() > fraction * total / max(1, len(chosen) * (len(chosen) - 1) / 2):
        if len(chosen) == MOST_GROUPS:
            raise Error("fraction_too_small", most=MOST_GROUPS)
        distances = space.distances(farthest := int(nearest.argmax()))
        total += float(distances[chosen].sum())
        labels[distances < nearest] = len(chosen)
        nearest = np.minimum(nearest, distances)
        chosen.append(farthest)
    return Clustering(labels, space.at(chosen))


def k_means(points: ArrayLike, starts: int | ArrayLike, seed: int = 0) -> Clustering:
    """From the given prototypes, assign and recompute until nothing moves. Given a number, it takes the best of
    several random starts, each spread out by distance."""
    space, random = Points(points), np.random.default_rng(seed)
    if not isinstance(starts, int):
        return _settled(space, np.asarray(starts, float))[1]
    if not 1 <= starts <= min(len(space), MOST_GROUPS):
        raise Error("bad_group_count", most=min(len(space), MOST_GROUPS))
    tries = int(np.clip(5_000_000 // space.x.size, 2, 10))
    return min((_settled(space, _spread_out(space, starts, random)) for _ in range(tries)), key=lambda run: run[0])[1]


def _spread_out(space: Points, count: int, random: np.random.Generator) -> Floats:
    chosen = [int(random.integers(len(space)))]
    nearest = space.distances(chosen[0]) ** 2
    while len(chosen) < count and nearest.any():
        chosen.append(int(random.choice(len(space), p=nearest / nearest.sum())))
        nearest = np.minimum(nearest, space.distances(chosen[-1]) ** 2)
    return space.at(chosen)


def _settled(space: Points, prototypes: Floats) -> tuple[float, Clustering]:
    labels = np.full(len(space), -1)
    for _ in range(_TURNS):
        squared = space.squared(prototypes)
        if (labels == (labels := squared.argmin(axis=1))).all():
            break
        prototypes = space.means(labels, prototypes)
    return float(squared.min(axis=1).sum()), Clustering(labels, prototypes)


def threshold_curve(points: ArrayLike, steps: int = 24, most: int = 60) -> list[tuple[float, int]]:
    """The number of groups at thresholds from where there is one group down to where there are `most`."""
    widest, curve = float(Points(points).distances(0).max()) or 1.0, []
    for step in range(steps, 0, -1):
        limit = float(np.ceil(100 * widest * step / steps)) / 100
        try:
            curve.append((limit, len(threshold(points, limit, most).prototypes)))
        except Error:
            break
    return curve[::-1]


def flat_stretch(curve: list[tuple[float, int]], points: int) -> list[float]:
    """The longest run of thresholds with one number of groups: more than one, and far fewer than the points."""
    runs = [
        [limit for limit, _ in run]
        for count, run in groupby(curve, key=lambda point: point[1])
        if 1 < count <= max(2, points / 3)
    ]
    return max(reversed(runs), key=len, default=[])


def silhouette(points: ArrayLike, labels: Ints) -> float:
    """From -1 to 1: how much nearer points are to their own group than to the next. It compares every pair."""
    space, labels = Points(points), np.unique(labels, return_inverse=True)[1]
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if len(sizes) < 2:
        return 0.0
    totals = np.sqrt(space.squared(space.at(rows))) @ np.eye(len(sizes))[labels]
    own = totals[rows, labels] / (sizes[labels] - 1).clip(1)
    totals[rows, labels] = np.inf
    other = (totals / sizes).min(axis=1)
    return float(((other - own) / np.maximum(own, other).clip(1e-9) * (sizes[labels] > 1)).mean())
