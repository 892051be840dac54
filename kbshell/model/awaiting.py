"""Which questions the undecided rules and references are waiting for, in many answer sets at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.fitting import Fitting, Sieve, Standing
from kbshell.model.rows import Flags, Floats
from kbshell.model.situation import Logic, Situation


@dataclass(frozen=True, eq=False)
class Awaiting:
    """The *tests* of a logic are its conclusions, exclusions and assumptions; whether each reference fits, and whether
    it survives; and whether anything departs from normal."""

    logic: Logic

    @cached_property
    def questions(self) -> Flags:
        """Per test, the questions on which it depends, also by way of an assumption or an `ask_if`."""
        questions, rules, fitting = self.logic.form.questions, self.logic.rules, self.logic.fitting
        effects = [*rules.conclusions, *rules.exclusions, *rules.of_kind("assume")]
        tested = np.zeros((len(effects), len(questions)), bool)
        for flags, effect in zip(tested, effects, strict=True):
            flags[list(rules.premises(effect))] = True
        if fitting:
            normal = np.isin(np.arange(len(questions)), fitting.with_normal)
            tested = np.vstack([tested, fitting.fit.tests, fitting.survival.tests, normal])
        sources = [
            *((q, list(premises)) for q, premises in reversed(questions.premises.items())),
            *((q, list(rules.premises(*assuming))) for q, assuming in rules.assumptions.items()),
        ]
        count = None
        while count != (count := tested.sum()):
            for q, earlier in sources:
                tested[:, earlier] |= tested[:, [q]]
        return tested

    def undecided(self, situation: Situation, wanted: Flags) -> Flags:
        """Per row, the tests that are undecided, and may bear on whether its `wanted` categories are results."""
        rules, truth, unconcluded = self.logic.rules, situation.truth, ~situation.concluded.surely
        exclusions = rules.exclusions
        tests = [
            situation.first_conclusion.possibly & ~truth.holds(rules.conclusions).surely.T,
            truth.holds(exclusions).undecided.T
            & unconcluded
            & (bool(situation.fitting) or wanted[:, [effect.target for effect in exclusions]]),
            truth.holds(rules.of_kind("assume")).undecided.T,
        ]
        if situation.fitting and (standing := situation.standing):
            tests += [flags & unconcluded for _, flags in undecided_references(situation.fitting, standing)]
            tests.append(standing.departs.undecided & unconcluded)
        return np.hstack(tests)

    def awaited(self, situation: Situation, wanted: Flags) -> Flags:
        """Per row, the questions of those tests."""
        return np.asarray(self.undecided(situation, wanted).astype(np.float32) @ self._weights > 0)

    def counts(self, questions: Flags) -> Floats:
        """Per row and test, on how many of the row's marked questions it depends."""
        return np.asarray(questions.astype(np.float32) @ self._weights.T)

    @cached_property
    def _weights(self) -> Floats:
        return self.questions.astype(np.float32)


def undecided_references(fitting: Fitting, standing: Standing) -> list[tuple[Sieve, Flags]]:
    """For fitting and for surviving, the references whose part in each row's outcome still depends on that test."""
    may_be_closest = ~standing.fits.any().surely & (not fitting.strict)
    return [
        (fitting.fit, standing.fits.undecided & standing.left.possibly),
        (fitting.survival, standing.survives.undecided & may_be_closest),
    ]
