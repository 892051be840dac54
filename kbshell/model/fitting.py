"""Which references the answers fit, which they rule out, and so which categories are left to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbshell.model.cell import Cell
from kbshell.model.definition import Form
from kbshell.model.descriptions import Descriptions, References
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Floats, Ints
from kbshell.model.scorecard import slot_offsets
from kbshell.model.truth import Bounds
from kbshell.model.words import DONT_KNOW

_FLAGS_AT_ONCE = 1 << 21
"""A budget of memory: answer sets times references."""


def accepted_states(questions: Questionnaire, descriptions: Descriptions) -> list[Flags]:
    """Per question, the states that meet each reference.

    One that needs an answer also needs that question to apply, unless it speaks of the premise itself.
    """
    blocks = descriptions.blocks(questions, lambda q, cell: cell.states(questions[q]) | (not cell.needed))
    if questions.premises:
        stated = descriptions.needed
        real = descriptions.each(lambda _, cell: cell.needed and cell.parts != (DONT_KNOW,))
        for q, premises in reversed(questions.premises.items()):
            for p, letting in premises.items():
                implied = real[:, q] & ~stated[:, p]
                blocks[p][implied] &= letting
                real[:, p] |= implied
    return blocks


@dataclass(frozen=True, eq=False)
class Sieve:
    """A test of answers against every reference at once. `accepts` has a row per reference, and a column per slot."""

    accepts: Flags
    offsets: Ints

    def passing(self, states: Ints, skipped: Flags) -> Bounds:
        """Per answer set and reference. A `skipped` question doesn't apply, and so is passed."""
        table, tested = self._table, self.tested
        states, anything = states[:, tested], len(table) - 1
        slots = np.where(skipped[:, tested], anything, self.offsets[tested] + states)

        def passed(if_open: Ints | int) -> Flags:
            chosen = np.where(states == OPEN, if_open, slots)
            if len(chosen) < len(tested):
                bits = np.bitwise_and.reduce(table[chosen], axis=1)
            else:
                bits = np.repeat(table[-1:], len(chosen), axis=0)
                for column in chosen.T:
                    bits &= table.take(column, axis=0)
            return np.unpackbits(bits, axis=1, count=len(self.accepts)).view(bool)

        possibly = passed(anything)
        return Bounds(passed(self.offsets[-1] + tested) if OPEN in states else possibly, possibly)

    def block(self, q: int) -> Flags:
        return self.accepts[:, self.offsets[q] : self.offsets[q + 1]]

    @cached_property
    def forgiving(self) -> Sieve:
        """The same, but don't know passes everywhere."""
        accepts = self.accepts.copy()
        accepts[:, self.offsets[:-1] + UNKNOWN] = True
        return Sieve(accepts, self.offsets)

    @cached_property
    def examples(self) -> Ints:
        """Per reference and question, the last state that it accepts."""
        slots = np.where(self.accepts, np.arange(self.offsets[-1], dtype=np.int32), 0)
        last: Ints = np.maximum.reduceat(slots, self.offsets[:-1], axis=1) - self.offsets[:-1]
        return last.clip(0).astype(np.int16)

    @cached_property
    def tests(self) -> Flags:
        """Per reference and question, whether some answer fails."""
        return ~np.logical_and.reduceat(self.accepts, self.offsets[:-1], axis=1)

    @cached_property
    def tested(self) -> Ints:
        """The questions that some reference tests."""
        return np.flatnonzero(self.tests.any(axis=0))

    @cached_property
    def _table(self) -> NDArray[np.uint8]:
        """Sets of references, as bits: those that accept each slot, then each whole question, and last all."""
        everyone = np.ones((1, len(self.accepts)), bool)
        return np.ascontiguousarray(np.packbits(np.vstack([self.accepts.T, ~self.tests.T, everyone]), axis=1))


class Standing(NamedTuple):
    """How answer sets stand with each reference: it `fits`, it `survives` being ruled out, and it is `left` once the
    references with precedence have had their say. `eligible` is per category. `departs` is per answer set, and so is
    `obeyed`: a reference that is left names one of its don't-knows."""

    fits: Bounds
    survives: Bounds
    left: Bounds
    departs: Bounds
    eligible: Bounds
    obeyed: Bounds


@dataclass(frozen=True, eq=False)
class Fitting:
    """The references as logic. Answers pass `indifference` unless they have a don't-know that the reference names.
    `abnormal` marks the slots that depart from a normal answer."""

    strict: bool
    categories: Ints
    priorities: Floats
    fit: Sieve
    survival: Sieve
    indifference: Sieve
    abnormal: Flags
    count: int
    _beaten: dict[int, Flags] = field(default_factory=dict)

    @classmethod
    def of(cls, form: Form, references: References) -> Fitting:
        questions, descriptions, offsets = form.questions, references.rows, slot_offsets(form.questions)

        def spared(q: int, cell: Cell) -> Flags:
            return cell.states(questions[q]) | (not cell.rules_out)

        accepted = np.hstack(accepted_states(questions, descriptions))
        surviving = accepted if form.strict else np.hstack(descriptions.blocks(questions, spared))
        abnormal = np.zeros(offsets[-1], bool)
        for q, normal in questions.normals.items():
            abnormal[offsets[q] + 1 : offsets[q + 1]] = ~normal.states(questions[q])[1:]
        unnamed = np.ones_like(accepted)
        unnamed[:, offsets[:-1] + UNKNOWN] = ~descriptions.each(
            lambda q, cell: cell.needed and DONT_KNOW in cell.parts and cell.states(questions[q])[UNKNOWN]
        )
        fit, survival = Sieve(accepted, offsets), Sieve(surviving, offsets).forgiving
        return cls(
            form.strict,
            references.categories,
            descriptions.priorities,
            fit,
            survival,
            Sieve(unnamed, offsets),
            abnormal,
            len(form.categories),
        )

    @property
    def rows_at_once(self) -> int:
        return max(1, _FLAGS_AT_ONCE // max(1, len(self.categories)))

    def standing(self, states: Ints, skipped: Flags, allowed: Bounds) -> Standing:
        """The references of a category that isn't `allowed` take no part."""
        taking_part = Bounds(*(flags.take(self.categories, axis=1) for flags in allowed))
        fits = self.fit.passing(states, skipped) & taking_part
        survives = self.survival.passing(states, skipped) & taking_part
        left, departs = self.left_by(fits, fits), self._departs(states)
        obeyed = Bounds.nowhere(len(states), 1)
        if len(self.indifference.tested) and left.possibly.any():
            obeyed = (left & ~self.indifference.passing(states, skipped)).any()
        eligible = self.by_category(left)
        if not self.strict:
            closest = (self.by_category(survives) | Bounds(self.unreferenced, self.unreferenced)) & allowed & departs
            eligible |= closest & ~fits.any()
            # Whether or not its own references fit, a category is eligible where no other's can.
            fitting = self.by_category(fits).possibly
            unopposed = fitting.sum(axis=1, keepdims=True) == fitting
            eligible = eligible._replace(surely=eligible.surely | (unopposed & closest.surely))
        return Standing(fits, survives, left, departs, eligible, obeyed)

    def left_by(self, contending: Bounds, fits: Bounds) -> Bounds:
        """Those of the contending references that give way to none that fits."""
        surely = self._outranked(contending.possibly, fits.surely)
        return contending & ~Bounds(surely, self._outranked(contending.surely, fits.possibly))

    def outranked_by(self, r: int) -> Flags:
        """The references that give way where this one fits: those of a later priority, or that it lies wholly
        inside."""
        if r not in self._beaten:
            accepts, own = self.fit.accepts, self.fit.accepts[r]
            wider = np.flatnonzero((self._sizes > self._sizes[r]) & (self.priorities == self.priorities[r]))
            beaten = self.priorities > self.priorities[r]
            beaten[wider] = accepts[wider][:, own].all(axis=1)
            self._beaten[r] = beaten
        return self._beaten[r]

    def _outranked(self, contending: Flags, fitting: Flags) -> Flags:
        """Those of the contending references that give way to a fitting one."""
        beaten = np.zeros_like(fitting)
        contested = np.flatnonzero(contending.any(axis=1) & ((contending | fitting).sum(axis=1) > 1))
        if winners := np.flatnonzero(fitting[contested].any(axis=0) & self._may_outrank).tolist():
            rivals = np.flatnonzero(contending[contested].any(axis=0))
            losers = np.array([self.outranked_by(r)[rivals] for r in winners], np.float32)
            beaten[np.ix_(contested, rivals)] = fitting[contested][:, winners].astype(np.float32) @ losers > 0
        return beaten

    def by_category(self, references: Bounds) -> Bounds:
        present, starts = self._groups
        found = Bounds.nowhere(len(references.surely), self.count)
        for flags, each in zip(references, found, strict=True):
            each[:, present] = np.logical_or.reduceat(flags, starts, axis=1) if len(starts) else False
        return found

    def _departs(self, states: Ints) -> Bounds:
        """As one column. Where no question has a normal answer, any answers will do."""
        asked = self.with_normal
        if not len(asked):
            return ~Bounds.nowhere(len(states), 1)
        states = states[:, asked]
        surely = self.abnormal[self.fit.offsets[asked] + states.clip(UNKNOWN)].any(axis=1, keepdims=True)
        return Bounds(surely, surely | (states == OPEN).any(axis=1, keepdims=True))

    @cached_property
    def with_normal(self) -> Ints:
        return np.flatnonzero(np.logical_or.reduceat(self.abnormal, self.fit.offsets[:-1]))

    @cached_property
    def _groups(self) -> Sequence[Ints]:
        """The categories that have references, and where those start. They must be in order of category."""
        return np.unique(self.categories, return_index=True)

    @cached_property
    def unreferenced(self) -> Flags:
        return np.asarray(np.bincount(self.categories, minlength=self.count) == 0)

    @cached_property
    def _sizes(self) -> Ints:
        return np.asarray(self.fit.accepts.sum(axis=1))

    @cached_property
    def _may_outrank(self) -> Flags:
        return np.asarray(
            (self._sizes < self._sizes.max(initial=0)) | (self.priorities < self.priorities.max(initial=-np.inf))
        )


def covers_a_question(questions: Questionnaire, states: Ints) -> bool:
    """Whether some of these answer sets may differ in one question alone, and between them give all its real
    answers."""
    salts = np.random.default_rng(0).integers(1, 2**40, size=len(questions))
    whole, first = np.unique(states @ salts, return_index=True)
    return any(
        np.unique((whole - column * salt)[column != UNKNOWN], return_counts=True)[1].max(initial=0)
        >= len(question.options)
        for question, column, salt in zip(questions, states[first].T, salts, strict=True)
    )
