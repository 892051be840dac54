"""The categories that are named beside a verdict: two faults at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbshell.model.fitting import Fitting, Sieve, Standing
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.questions import OPEN, UNKNOWN
from kbshell.model.rows import Flags, Ints
from kbshell.model.truth import Bounds

_SIGNS = 2
"""The departures from normal that a reference must account for by itself, to be named though it only nearly fits."""


@dataclass(frozen=True, eq=False)
class SecondFaults:
    """A reference is `near` answers that fit it but for a matter of degree: by one step on an ordered choice.

    `signs` marks, per reference, the questions to which it needs an answer that isn't normal.
    """

    fitting: Fitting
    near: Sieve
    signs: Flags

    @classmethod
    def of(cls, questions: Questionnaire, fitting: Fitting) -> SecondFaults:
        fit, accepts, starts = fitting.fit, fitting.fit.accepts.copy(), fitting.fit.offsets[:-1]
        for q in (q for q, question in enumerate(questions) if question.ordered):
            real, widened = fit.block(q)[:, 1:], accepts[:, fit.offsets[q] + 1 : fit.offsets[q + 1]]
            widened[:, 1:] |= real[:, :-1]
            widened[:, :-1] |= real[:, 1:]
        ordinary = ~fitting.abnormal
        ordinary[starts + UNKNOWN] = False
        signs = np.logical_or.reduceat(fit.accepts & fitting.abnormal, starts, axis=1)
        signs &= ~np.logical_or.reduceat(fit.accepts & ordinary, starts, axis=1)
        return cls(fitting, Sieve(accepts, fit.offsets), signs)

    def references(self, states: Ints, skipped: Flags, standing: Standing, leaders: Flags) -> Bounds:
        """Per answer set, the references of other categories than the leaders' that are named.

        Those are the ones that fit and lose only on points whatever the don't-knows are, and the near ones whose signs
        the leaders leave unexplained.
        """
        fitting = self.fitting
        own = leaders[:, fitting.categories]
        named = fitting.left_by(standing.left, self.may_fit(states, skipped, standing))
        if self._names_near:
            unexplained = ~(own @ self.signs)
            abnormal = fitting.abnormal[fitting.fit.offsets[:-1] + states.clip(UNKNOWN)]
            shown = Bounds(abnormal, abnormal | (states == OPEN))
            telling = Bounds(*((each & unexplained).astype(np.float32) @ self.signs.T >= _SIGNS for each in shown))
            named |= self.near.passing(states, skipped) & standing.survives & ~standing.fits & telling
        return named & Bounds(~own, ~own)

    def may_fit(self, states: Ints, skipped: Flags, standing: Standing) -> Bounds:
        """The references that fit, or would with real answers in place of the don't-knows."""
        return self.fitting.fit.forgiving.passing(states, skipped) & standing.survives

    @cached_property
    def _names_near(self) -> bool:
        """Whether a reference that only nearly fits can be named at all. With priorities, none is."""
        fitting = self.fitting
        is_wider = (self.near.accepts != fitting.fit.accepts).any()
        return bool(self.signs.any() and is_wider) and len(set(fitting.priorities.tolist())) == 1
