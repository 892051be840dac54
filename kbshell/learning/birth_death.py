"""Birth-and-death clustering of answer sets: groups split off and merge until neither helps.

A group is taken to give its answers independently, each with its own chances. A split is made if it explains the
answers better than chance would, after paying for the further group; so unrelated answers stay one group. At the
end, groups that have grown together, with no gap between them, are merged.
"""

from collections.abc import Sequence
from itertools import combinations
from math import lgamma

import numpy as np

from kbshell.model.questions import OPEN, Question
from kbshell.model.rows import Floats, Ints, canonical_order, thinned
from kbshell.model.scorecard import slot_offsets

FREE = -1
GAP = 3.8
"""How many standard deviations apart two groups must lie, beyond their most telling question. Set by trial on the
tables of docs/benchmarks.md."""

STRENGTH = 2.0
"""A group's chances start from those of all rows, which count as this many rows of its own."""
# Budgets: the rows that groups are sought in, the groups, the random starts of a split, and the steps of each.
_ROWS = 4000
_MOST_GROUPS = 60
_TRIES = 6
_TURNS = 30
_log_gamma = np.vectorize(lgamma, otypes=[float])


def birth_and_death(questions: Sequence[Question], states: Ints, anchors: Ints | None = None) -> Ints:
    """Each row's group, whatever the order of the rows. Rows with the same anchor, other than FREE, stay together,
    and apart from those with another."""
    anchors = np.full(len(states), FREE) if anchors is None else anchors
    order = canonical_order(states, anchors)
    anchored = np.unique(anchors[order], return_index=True)[1]
    sample = order[np.union1d(anchored, np.linspace(0, len(order) - 1, min(_ROWS, len(order))).astype(int))]
    names = np.unique(anchors[anchors != FREE])
    fixed = np.where(anchors == FREE, FREE, np.searchsorted(names, anchors))
    model = _Model(questions, states[sample], fixed[sample])
    labels = model.refined(model.fixed.clip(0))
    for _ in range(_MOST_GROUPS):
        changed = model.merged(model.refined(model.split(labels)))
        if model.evidence(changed) <= model.evidence(labels) + 1e-6:
            break
        labels = changed
    labels = model.closed_up(labels)
    parts = np.array_split(states, 1 + len(states) // 20_000)
    return np.where(
        fixed == FREE, np.concatenate([model.fit(labels, model.marks(part)).argmax(axis=1) for part in parts]), fixed
    )


def is_real(questions: Sequence[Question], states: Ints, labels: Ints) -> bool:
    """Whether a grouping explains the answers better than no grouping does."""
    sample = canonical_order(states)[thinned(len(states), _ROWS)]
    model = _Model(questions, states[sample], np.full(len(sample), FREE))
    return model.evidence(labels[sample]) > model.evidence(labels[sample] * 0)


class _Model:
    def __init__(self, questions: Sequence[Question], states: Ints, fixed: Ints) -> None:
        self.offsets, self.fixed, self.anchors = slot_offsets(questions), fixed, int(fixed.max()) + 1
        self.x = self.marks(states)
        counts = self.x.sum(axis=0) + 0.1
        self.prior = STRENGTH * counts / self._per_question(counts)
        self.random = np.random.default_rng(0)

    def marks(self, states: Ints) -> Floats:
        """A 1 for each given answer. An unasked question has none, so it counts for nothing."""
        marks = np.zeros((len(states), self.offsets[-1]), np.float32)
        rows, asked = np.nonzero(states != OPEN)
        marks[rows, self.offsets[asked] + states[rows, asked]] = 1
        return marks

    def _per_question(self, counts: Floats) -> Floats:
        return np.add.reduceat(counts, self.offsets[:-1], axis=-1).repeat(np.diff(self.offsets), axis=-1)

    def _counts(self, labels: Ints, x: Floats) -> tuple[Floats, Floats]:
        members = (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
        return members @ x, members.sum(axis=1)

    def _log_chances(self, counts: Floats, sizes: Floats, x: Floats) -> Floats:
        chances = np.log((counts + self.prior) / (self._per_question(counts) + STRENGTH)).astype(np.float32)
        return np.asarray(x @ chances.T + np.log(sizes + 1e-9))

    def fit(self, labels: Ints, x: Floats) -> Floats:
        """How well each group explains each row of `x`."""
        return self._log_chances(*self._counts(labels, self.x), x)

    def _worth(self, counts: Floats, size: float) -> float:
        """The log of the chance of one group's answers, and of its being a group."""
        seen, totals = counts > 0, np.add.reduceat(counts, self.offsets[:-1])
        answers = _log_gamma(counts[seen] + self.prior[seen]).sum() - _log_gamma(self.prior[seen]).sum()
        return float(answers - (_log_gamma(totals + STRENGTH) - lgamma(STRENGTH)).sum() + lgamma(size)) if size else 0.0

    def evidence(self, labels: Ints) -> float:
        return sum(map(self._worth, *self._counts(labels, self.x), strict=True))

    def refined(self, labels: Ints) -> Ints:
        """Move each free row to the group that explains it best, until nothing moves."""
        for _ in range(_TURNS):
            moved = np.where(self.fixed == FREE, self.fit(labels, self.x).argmax(axis=1), self.fixed)
            if (moved == labels).all():
                break
            labels = moved
        return np.unique(labels, return_inverse=True)[1]

    def split(self, labels: Ints) -> Ints:
        """Birth: each group is halved where that is worth it. Anchored rows stay behind."""
        labels = labels.copy()
        for group in range(min(labels.max() + 1, _MOST_GROUPS - labels.max() - 1)):
            members = np.flatnonzero(labels == group)
            x, held = self.x[members], self.fixed[members] != FREE
            best = max((self._halved(x, held) for _ in range(_TRIES)), key=lambda found: found[0])
            if best[0] > self._worth(x.sum(axis=0), len(x)) + 1e-6:
                labels[members[best[1] == 1]] = labels.max() + 1
        return labels

    def _halved(self, x: Floats, held: np.typing.NDArray[np.bool_]) -> tuple[float, Ints]:
        one, other = x[self.random.integers(len(x), size=2)]
        second = 1 / (1 + np.exp(-(x @ (one - other)).clip(-30, 30)))
        for _ in range(_TURNS):
            shares = np.stack([1 - second * ~held, second * ~held]).astype(np.float32)
            second = 1 / (1 + np.exp((self._log_chances(shares @ x, shares.sum(axis=1), x) @ [1, -1]).clip(-30, 30)))
        halves = ((second > 0.5) & ~held).astype(np.intp)
        return sum(map(self._worth, *self._counts(halves, x), strict=True)), halves

    def _pairs(self, labels: Ints) -> list[tuple[int, int]]:
        return [(a, b) for a, b in combinations(range(labels.max() + 1), 2) if b >= self.anchors]

    def merged(self, labels: Ints) -> Ints:
        """Death: two groups become one where that explains the answers better."""
        while True:
            counts, sizes = self._counts(labels, self.x)
            means, worth = counts / sizes[:, None], list(map(self._worth, counts, sizes, strict=True))
            apart = {(a, b): float(np.abs(means[a] - means[b]).sum()) for a, b in self._pairs(labels)}
            near = sorted(apart, key=apart.__getitem__)
            gains = {
                (a, b): self._worth(counts[a] + counts[b], sizes[a] + sizes[b]) - worth[a] - worth[b]
                for a, b in near[: 2 * len(sizes)]
            }
            if max(gains.values(), default=0) <= 0:
                return labels
            labels = self._joined(labels, *max(gains, key=gains.__getitem__))

    def closed_up(self, labels: Ints) -> Ints:
        """Merge the groups that have no gap between them, but never the last two. Strays join other groups."""
        while labels.max() > 1 and (gaps := {pair: self._gap(labels, *pair) for pair in self._pairs(labels)}):
            if min(gaps.values()) >= GAP:
                break
            labels = self._joined(labels, *min(gaps, key=gaps.__getitem__))
        sizes = np.bincount(labels)
        lasting = (sizes >= min(3, len(labels) / 15, int(sizes.max()))) | (np.arange(len(sizes)) < self.anchors)
        best = np.where(lasting, self.fit(labels, self.x), -np.inf).argmax(axis=1)
        return self.refined(np.where(lasting[labels], labels, best))

    def _gap(self, labels: Ints, a: int, b: int) -> float:
        """One question alone divides any rows in two, so the one that differs most isn't counted."""
        one, other = self.x[labels == a], self.x[labels == b]
        shares = [rows.sum(axis=0) / self._per_question(rows.sum(axis=0)).clip(1) for rows in (one, other)]
        axis = (shares[0] - shares[1]) * (self._per_question(shares[0]) * self._per_question(shares[1]) > 0)
        top = int(np.add.reduceat(axis**2, self.offsets[:-1]).argmax())
        axis[self.offsets[top] : self.offsets[top + 1]] = 0
        spread = np.sqrt(((one @ axis).var() + (other @ axis).var()) / 2)
        return float(((one @ axis).mean() - (other @ axis).mean()) / (spread + 1e-9))

    @staticmethod
    def _joined(labels: Ints, a: int, b: int) -> Ints:
        return np.unique(np.where(labels == b, a, labels), return_inverse=True)[1]
