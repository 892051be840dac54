"""What the references still leave open for one partial answer set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.awaiting import undecided_references
from kbshell.model.fitting import Fitting, Standing
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN
from kbshell.model.rows import Flags, Floats, Ints
from kbshell.model.situation import Situation
from kbshell.model.ways import Prospects

_MOST_TRIED = 8
"""A budget: the references that are made to fit, in search of another outcome."""


@dataclass(frozen=True, eq=False)
class Contest:
    fitting: Fitting
    standing: Standing
    is_open: Flags

    @classmethod
    def of(cls, situation: Situation) -> Contest | None:
        fitting, standing = situation.fitting, situation.standing
        return cls(fitting, standing, situation.rows.states[0] == OPEN) if fitting and standing else None

    @classmethod
    def in_any_way(cls, prospects: Prospects) -> Contest | None:
        """Where a reference stays in the contest while real answers to the don't-knows could make it fit."""
        contest = cls.of(prospects.opened)
        return contest and cls(contest.fitting, contest.standing, prospects.situation.rows.states[0] == OPEN)

    @cached_property
    def awaited(self) -> Flags:
        """Per reference, the open questions whose answers may yet give it a say, or take that away."""
        fit, survival = (
            sieve.tests & undecided.T for sieve, undecided in undecided_references(self.fitting, self.standing)
        )
        return np.asarray((fit | survival) & self.is_open)

    def questions(self, first: Leaders) -> list[int]:
        """The open questions that bear on it: those of the reference that awaits the fewest, and so on. References
        of the `first` categories come before the others."""
        counts = self.awaited.sum(axis=1)
        order = np.lexsort((counts, ~np.isin(self.fitting.categories, first)))
        waiting = order[counts.take(order) > 0][:_MOST_TRIED]
        found = np.nonzero(self.awaited[waiting])[1].tolist()
        normal = self.fitting.with_normal if self.standing.departs.undecided[0, 0] else np.zeros(0, np.intp)
        return list(dict.fromkeys([*found, *normal[self.is_open[normal]].tolist()]))

    def upsets(self, states: Ints, outcome: Leaders, rival: int | None = None) -> list[Ints]:
        """Variations of these states that are likely to give another outcome: those that fit another category's
        reference, that rule out the leaders', and that are all normal or all abnormal."""
        fitting, offsets = self.fitting, self.fitting.fit.offsets
        own = np.isin(fitting.categories, outcome)
        others = self.standing.left.possibly[0] & ~own & (True if rival is None else fitting.categories == rival)
        nearest = sorted(np.flatnonzero(others).tolist(), key=self.awaited.sum(axis=1).tolist().__getitem__)
        wishes = [fitting.fit.accepts[r] for r in nearest[:_MOST_TRIED]]
        if rival is None:
            surviving = fitting.survival.accepts[own & self.standing.survives.possibly[0]]
            wishes += [~surviving.all(axis=0), ~fitting.abnormal, fitting.abnormal]
        return [moved_into(states, wish, offsets) for wish in wishes]

    def closing(self, outcome: Leaders, likely: Ints) -> tuple[list[int], bool]:
        """The questions that would end the contest if answered as in the `likely` rows, and whether a reference of the
        outcome would then fit. That one's own questions come first, and then those that rule out the most others."""
        fit, own = self.fitting.fit, np.isin(self.fitting.categories, outcome)
        shares = np.bincount((fit.offsets[:-1] + likely).ravel(), minlength=fit.offsets[-1]) / len(likely)
        contenders = np.flatnonzero(self.awaited.any(axis=1) | (own & self.standing.fits.surely[0]))
        failing = (
            np.add.reduceat(~fit.accepts[contenders] * shares, fit.offsets[:-1], axis=1) * self.awaited[contenders]
        )
        fitting = (1 - failing).prod(axis=1) * own[contenders] * self.standing.fits.possibly[0, contenders]
        will_fit = bool(fitting.max(initial=0) > 1 / 2)
        needed = np.flatnonzero(self.awaited[contenders[fitting.argmax()]]).tolist() if will_fit else []
        standing, order = np.where(own[contenders], 0.0, 1.0), []
        while (removes := standing @ failing).max(initial=0) > 1 / 2:
            order.append(best := int(removes.argmax()))
            standing, failing[:, best] = standing * (1 - failing[:, best]), 0
        return list(dict.fromkeys(needed + order + self.questions(outcome))), will_fit

    def elimination(self, chances: Floats) -> Floats:
        """Per question, how many halvings of the references that are left its answer will bring, on average.

        `chances` has a row per question and a column per state.
        """
        survival, left = self.fitting.survival, self.standing.left.possibly[0]
        bits = np.log2(max(1, left.sum()) / survival.accepts[left].sum(axis=0).clip(1))
        by_slot = chances[np.arange(chances.shape[1]) < np.diff(survival.offsets)[:, None]]
        return np.asarray(np.add.reduceat(bits * by_slot, survival.offsets[:-1]))

    @property
    def is_stuck(self) -> bool:
        """Whether the references that are left agree on every open question, and none would come before another."""
        fitting, left = self.fitting, np.flatnonzero(self.standing.left.possibly[0])
        accepts = fitting.fit.accepts[left][:, np.repeat(self.is_open, np.diff(fitting.fit.offsets))]
        may_fit = left[self.awaited[left].any(axis=1)].tolist()
        return bool((accepts == accepts[:1]).all()) and not any(fitting.outranked_by(r)[left].any() for r in may_fit)


def moved_into(states: Ints, wanted: Flags, offsets: Ints) -> Ints:
    """One answer set, with each state that isn't among the `wanted` slots replaced by the last that is, if any."""
    last = np.maximum.reduceat(np.where(wanted, np.arange(len(wanted)), -1), offsets[:-1])
    return np.where(wanted[offsets[:-1] + states] | (last < 0), states, last - offsets[:-1]).astype(states.dtype)
