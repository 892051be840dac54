"""What references say on a scale, where a better answer never lowers the grade.

If some answers are good, then all that are at least as favourable are good or better: a *floor*. And all that are no
more favourable are good or worse: a *cap*. A reference that speaks only of a few answers at one end, such as "injuries:
yes", is just the one or the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from kbshell.model.descriptions import References
from kbshell.model.fitting import accepted_states
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import UNKNOWN
from kbshell.model.rows import Flags, Ints
from kbshell.model.scale import Scale
from kbshell.model.scorecard import slot_offsets


class Limit(NamedTuple):
    """Answers whose slots are all in the `zone` get this level at best or, if it isn't a cap, at least."""

    zone: Flags
    level: int
    is_cap: bool


@dataclass(frozen=True, eq=False)
class GradeLimits:
    """Its arrays have a row per reference, and those of answers a column per slot."""

    questions: Questionnaire
    scale: Scale
    references: References

    @cached_property
    def levels(self) -> Ints:
        return self.scale.levels.take(self.references.categories)

    @cached_property
    def accepted(self) -> list[Flags]:
        return accepted_states(self.questions, self.references.rows)

    @cached_property
    def is_default(self) -> Flags:
        return np.asarray(~self.references.rows.needed.any(axis=1))

    @cached_property
    def only_caps(self) -> Flags:
        """One that is as much a floor as a cap, having no ordered answer, is a cap in the lower half of the scale."""
        is_low = 2 * self.levels < self.scale.count
        return np.asarray(self._is_partial & self._reaches(self._below) & (is_low | ~self._reaches(self._above)))

    @cached_property
    def only_floors(self) -> Flags:
        return np.asarray(self._is_partial & self._reaches(self._above) & ~self.only_caps)

    @cached_property
    def describes(self) -> Flags:
        """Whether it tells what its grade is like, and isn't merely a limit or the default."""
        return np.asarray(~(self.only_caps | self.only_floors | self.is_default))

    def corners(self, if_unsaid: bool = True) -> tuple[Ints, Ints]:
        """The worst and the best answers that fit each. Without `if_unsaid`, they are don't know where any will do."""
        worst, best = (np.zeros((len(self.references), len(self.questions)), np.int16) for _ in range(2))
        for q, (question, accepted) in enumerate(zip(self.questions, self.accepted, strict=True)):
            rungs = self.scale.rungs(q, question)
            for corner, states in ((worst, rungs), (best, rungs[::-1])):
                tried = np.array([*states[:1], UNKNOWN, *(states[1:] or question.real_states)])
                corner[:, q] = tried[accepted[:, tried].argmax(axis=1)] * (if_unsaid | ~accepted.all(axis=1))
        return worst, best

    @cached_property
    def exceptions(self) -> dict[int, list[int]]:
        """Per reference that has any, those of a better grade that lie wholly inside it."""
        boxes = np.hstack(self.accepted)
        inside = (
            (r, np.flatnonzero(~boxes[:, ~boxes[r]].any(axis=1) & (self.levels > self.levels[r])).tolist())
            for r in np.flatnonzero(~self.references.rows.is_plain & ~self.is_default).tolist()
        )
        return {r: found for r, found in inside if found}

    def in_order(self) -> list[Limit]:
        """A later one prevails. Caps come after floors, unless those are exceptions to them."""
        levels, positions = self.levels, np.arange(len(self.references))
        has_exception = np.isin(positions, list(self.exceptions))
        is_exception = np.isin(positions, [r for inside in self.exceptions.values() for r in inside])

        def limits(which: Flags, is_cap: bool) -> list[Limit]:
            zones, others = (self._below, self.only_floors) if is_cap else (self._above, self.only_caps)
            chosen = np.flatnonzero(which & ~others & ~self.is_default).tolist()
            return sorted(
                (Limit(zones[r], int(levels[r]), is_cap) for r in chosen),
                key=lambda each: (each.level, each.zone.tobytes()),
            )

        firm = list(self._firm_limits())
        return [
            *limits(~is_exception, is_cap=False),
            *(limit for limit in firm if not limit.is_cap),
            *limits(has_exception, is_cap=True),
            *limits(is_exception, is_cap=False),
            *limits(~has_exception, is_cap=True),
            *(limit for limit in firm if limit.is_cap),
        ]

    def _firm_limits(self) -> Iterator[Limit]:
        """An answer against an `always` in every reference of a grade puts the answers below that grade, or above."""
        questions, offsets, top = self.questions, slot_offsets(self.questions), self.scale.count - 1
        spared = self.references.rows.blocks(
            questions, lambda q, cell: cell.states(questions[q]) | (not cell.rules_out)
        )
        for level, q in product(np.unique(self.levels[~self.only_caps]).tolist(), range(len(questions))):
            if (left := spared[q][(self.levels == level) & ~self.only_caps].any(axis=0)).all():
                continue
            order, ruled_out = self.scale.order(q, questions[q]), ~left & (np.arange(len(left)) != UNKNOWN)
            has_order = bool(self.scale.directions[q])
            worse, better = ruled_out & ~(left @ order), ruled_out & ~(order @ left)
            for states, is_cap, applies in (
                (order @ worse, True, level > 0 and (has_order or level == top)),
                (better @ order, False, level < top and (has_order or level == 0)),
            ):
                if applies and states.any():
                    zone = np.ones(offsets[-1], bool)
                    zone[offsets[q] : offsets[q + 1]] = states
                    yield Limit(zone, level - 1 if is_cap else level + 1, is_cap)

    @cached_property
    def _is_partial(self) -> Flags:
        """The fullest references are whole descriptions, if they speak of most questions."""
        needed = self.references.rows.needed
        counts = needed.sum(axis=1)
        spoken_of = needed[counts == counts.max(initial=0)].any(axis=0)
        is_whole = needed[:, spoken_of].all(axis=1) & (2 * counts > len(self.questions))
        return np.asarray(~is_whole & ~self.is_default)

    @cached_property
    def _above(self) -> Flags:
        return np.hstack([accepted @ order for accepted, order in zip(self.accepted, self._orders, strict=True)])

    @cached_property
    def _below(self) -> Flags:
        return np.hstack([accepted @ order.T for accepted, order in zip(self.accepted, self._orders, strict=True)])

    @cached_property
    def _orders(self) -> list[Flags]:
        return list(starmap(self.scale.order, enumerate(self.questions)))

    def _reaches(self, zones: Flags) -> Flags:
        """Whether a reference already accepts every real answer in its zone."""
        beyond = zones & ~np.hstack(self.accepted)
        beyond[:, slot_offsets(self.questions)[:-1] + UNKNOWN] = False
        return np.asarray(~beyond.any(axis=1))
