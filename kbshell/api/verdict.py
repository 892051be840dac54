"""The result of a consultation or of classifying one answer set."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kbshell.api.explanation import Explanation, Nearest, effect_text, explain
from kbshell.model.definition import Form
from kbshell.model.questions import UNKNOWN, Answer
from kbshell.model.rows import Answers, Rows
from kbshell.model.rules import Effect, EffectKind
from kbshell.model.system import Outcome, Situation, System
from kbshell.model.truth import Truth, evaluate
from kbshell.reasoning.doubts import hinges
from kbshell.reasoning.nearest import closest

Score = float | tuple[float, float]
"""A score, or its lowest and highest value while it depends on questions that weren't asked."""


@dataclass(frozen=True)
class Assumption:
    """An answer that a rule supplied. `given` is the respondent's, if the rule overrode it."""

    question: str
    answer: Answer
    given: Answer | None
    line: int


@dataclass(frozen=True)
class RuleNote:
    """A `conclude` or `exclude` rule."""

    kind: EffectKind
    category: str
    line: int


class Verdict:
    """`category` is None for a tie, whose categories are in `tied`, and when there is no verdict."""

    def __init__(self, system: System, answers: Answers, outcome: Outcome) -> None:
        self._system, self._answers, self._outcome = system, answers, outcome
        names = [system.form.categories[c] for c in outcome]
        self.category: str | None = names[0] if len(names) == 1 else None
        self.tied: list[str] = names if len(names) > 1 else []

    def __repr__(self) -> str:
        return f"Verdict(category={self.category!r}, tied={self.tied!r})"

    @property
    def form(self) -> Form:
        return self._system.form

    @property
    def answers(self) -> dict[str, Answer]:
        """The given answers by question id. A question that wasn't asked isn't there."""
        return self.form.by_id(self._answers)

    @cached_property
    def scores(self) -> dict[str, Score]:
        card, states = self._system.scorecard, self._situation.rows.states[0]
        if card is None:
            return {}
        lows, highs = (card.floor(states) / card.scale).tolist(), (card.ceiling(states) / card.scale).tolist()
        pairs = zip(self.form.categories, lows, highs, strict=True)
        return {name: low if lows == highs else (low, high) for name, low, high in pairs}

    @property
    def advice(self) -> list[str]:
        return self._said("advice")

    @property
    def conflicts(self) -> list[str]:
        """What the rules say of answers that contradict each other."""
        return self._said("conflict")

    @property
    def findings(self) -> list[str]:
        return self._said("finding")

    @property
    def assumed(self) -> list[Assumption]:
        found: dict[tuple[int, Answer], Assumption] = {}
        for effect in self._fired:
            if effect.kind == "assume":
                given = self._answers[effect.target]
                overridden = None if given == effect.value else given
                assumption = Assumption(self.form.questions[effect.target].id, effect.value, overridden, effect.line)
                found.setdefault((effect.target, effect.value), assumption)
        return list(found.values())

    @property
    def ruled(self) -> list[RuleNote]:
        """The rule that concluded the verdict, or else the rules that excluded categories."""
        concluded = [effect for effect in self._fired if effect.kind == "conclude"][:1]
        excluded = {effect.target: effect for effect in reversed(self._fired) if effect.kind == "exclude"}
        return self._notes((concluded or list(excluded.values())[::-1]) if self._outcome or excluded else [])

    @property
    def unknown_rules(self) -> list[RuleNote]:
        """The `conclude` and `exclude` rules that a don't-know left undecided."""
        effects = self._system.rules.of_kind("conclude", "exclude")
        return self._notes([effect for effect in effects if self._truth.unknown(effect.node)])

    @cached_property
    def hinges_on(self) -> list[str]:
        """The questions answered don't know that could change the outcome, alone or together."""
        named = hinges(self._system, self._row, self._system.marked(self._outcome))[0]
        return [self.form.questions[q].id for q in np.flatnonzero(named)]

    @cached_property
    def nearest(self) -> Nearest | None:
        if not (self._row.states > UNKNOWN).any():
            return None
        found = closest(self._system, self._situation.rows.states[0], self._outcome)
        if found is None:
            return None
        marks, questions = self._system.landmarks, self.form.questions
        theirs = marks.rows.answers(questions, found.index)
        differences = {questions[q].id: answer for q in found.differs if (answer := theirs[q]) is not None}
        category = self.form.categories[marks.categories[found.index]]
        return Nearest(marks.names[found.index], category, found.distance, differences, found.far)

    @property
    def no_verdict(self) -> str | None:
        """Why there is neither a verdict nor a tie."""
        if self._outcome:
            return None
        if self._situation.clash[0][0]:
            return "rules assume different answers to the same question"
        if ((self._row.states == UNKNOWN) | self._situation.assumed[0]).all():
            return "every answer is don't know"
        return "the rules exclude every category" if self._system.scorecard else "no rule reaches a conclusion"

    def why(self) -> Explanation:
        """The answers that force this outcome, and the proofs, from SWI-Prolog."""
        return self._explanation

    def as_dict(self) -> dict[str, Any]:
        """The verdict as JSON data."""
        return {
            "category": self.category,
            "tied": self.tied,
            "no_verdict": self.no_verdict,
            "scores": self.scores,
            "answers": self.answers,
            "advice": self.advice,
            "conflicts": self.conflicts,
            "findings": self.findings,
            "hinges_on": self.hinges_on,
            "nearest": self.nearest and asdict(self.nearest),
            "assumed": [asdict(assumption) for assumption in self.assumed],
            "ruled": [asdict(note) for note in self.ruled],
            "unknown_rules": [asdict(note) for note in self.unknown_rules],
        }

    @cached_property
    def _explanation(self) -> Explanation:
        return explain(self._system, self._answers, self._outcome, self._fired, self.nearest)

    @cached_property
    def _row(self) -> Rows:
        return self._system.row(self._answers)

    @cached_property
    def _situation(self) -> Situation:
        return self._system.situation(self._row)

    @cached_property
    def _truth(self) -> Truth:
        rules = self._system.rules
        return evaluate(rules, range(len(rules.nodes)), self._situation.rows, self._system.marked(self._outcome))

    @cached_property
    def _fired(self) -> list[Effect]:
        """The effects that surely hold, the first of each that says the same."""
        found: dict[tuple[object, ...], Effect] = {}
        for effect in self._system.rules.effects:
            if self._truth.true[effect.node] & 1:
                found.setdefault((effect.kind, effect.target, effect.value), effect)
        return list(found.values())

    def _said(self, kind: EffectKind) -> list[str]:
        return [effect_text(self._system, effect) for effect in self._fired if effect.kind == kind]

    def _notes(self, effects: list[Effect]) -> list[RuleNote]:
        return [RuleNote(effect.kind, self.form.categories[effect.target], effect.line) for effect in effects]
