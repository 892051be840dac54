"""The one definition of a verdict."""

from dataclasses import dataclass

import numpy as np

from kbshell.model.definition import Form
from kbshell.model.ground_rules import Rules
from kbshell.model.outcome import Leaders
from kbshell.model.questionnaire import Questionnaire
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.scorecard import Scorecard
from kbshell.model.truth import Bounds, Truth, evaluate

NO_CATEGORY = -1


@dataclass(frozen=True, eq=False)
class Situation:
    """Answer sets after the `assume` rules. In `rows`, a question whose assumption is undecided is open.

    `assumed` is per row and question. `clash` marks the rows in which rules assume different answers to one question.
    """

    rows: Rows
    truth: Truth
    assumed: Bounds
    clash: Bounds


@dataclass(frozen=True, eq=False)
class Decision:
    """The verdicts of complete answer sets. `concluded` is the category that a rule gave, or NO_CATEGORY."""

    leaders: Flags
    scores: Ints | None
    concluded: Ints
    situation: Situation

    def leading(self, row: int = 0) -> Leaders:
        return tuple(np.flatnonzero(self.leaders[row]).tolist())

    @property
    def categories(self) -> Ints:
        """Each row's verdict, or NO_CATEGORY for a tie or none."""
        return np.where(self.leaders.sum(axis=1) == 1, self.leaders.argmax(axis=1), NO_CATEGORY)


def decide(form: Form, scorecard: Scorecard | None, rules: Rules, given: Rows) -> Decision:
    """The verdict of each complete answer set: the first true conclusion, or else the best score that isn't excluded.

    There is none without a real answer, or where assumptions clash.
    """
    situation = apply_assumptions(rules, form.questions, given)
    allowed = np.full((len(given), len(form.categories)), scorecard is not None)
    concluded = np.full(len(given), NO_CATEGORY)
    effects = rules.deciding[::-1]
    for effect, fires in zip(effects, situation.truth.holds(effects).surely, strict=True):
        if effect.kind == "conclude":
            concluded[fires] = effect.target
        elif effect.kind == "exclude":
            allowed[fires, effect.target] = False
    scores, leaders = None, allowed
    if scorecard:
        scores = scorecard.scores(situation.rows.states)
        eligible = np.where(allowed, scores, np.iinfo(np.int64).min)
        leaders = allowed & (eligible == eligible.max(axis=1, keepdims=True))
    ruled = concluded != NO_CATEGORY
    leaders[ruled] = np.arange(leaders.shape[1]) == concluded[ruled, None]
    real = (given.real & ~situation.assumed.surely).any(axis=1)
    leaders[~real | situation.clash.surely] = False
    return Decision(leaders, scores, concluded, situation)


def apply_assumptions(rules: Rules, questions: Questionnaire, given: Rows) -> Situation:
    """Apply the `assume` rules. They have no cycles, so repeating them reaches a fixed point."""
    assumed = Bounds.nowhere(*given.states.shape)
    clash = Bounds.nowhere(len(given))
    rows = given
    while True:
        truth = evaluate(rules, rules.deciding_nodes, rows)
        if not rules.assumptions:
            return Situation(rows, truth, assumed, clash)
        updated = given.copy()
        clash.surely[:] = clash.possibly[:] = False
        for q, effects in rules.assumptions.items():
            surely, possibly = truth.holds(effects)
            values = list(dict.fromkeys(effect.value for effect in effects))
            gives = np.array([[effect.value == value for effect in effects] for value in values])
            sure_values, possible_values = gives @ surely, gives @ possibly
            assumed.surely[:, q], assumed.possibly[:, q] = surely.any(axis=0), possibly.any(axis=0)
            clash.surely[sure_values.sum(axis=0) > 1] = clash.possibly[possible_values.sum(axis=0) > 1] = True
            for value, sure, possible in reversed(list(zip(values, sure_values, possible_values, strict=True))):
                updated.put(possible, q, questions[q], None)
                updated.put(sure, q, questions[q], value)
        if _same(updated, rows):
            return Situation(rows, truth, assumed, clash)
        rows = updated


def _same(one: Rows, other: Rows) -> bool:
    return np.array_equal(one.states, other.states) and all(
        np.array_equal(values, other.numbers[q], equal_nan=True) for q, values in one.numbers.items()
    )
