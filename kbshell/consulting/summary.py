"""A verdict as plain data."""

from dataclasses import dataclass

from kbshell.explaining.explanation import Nearest
from kbshell.model.ground_rules import EffectKind
from kbshell.model.outcome import NoVerdict, Outcome
from kbshell.model.points import Total
from kbshell.model.questions import Answer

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


@dataclass(frozen=True)
class Summary(Outcome):
    """The fields are those of Verdict."""

    no_verdict: NoVerdict | None
    also: list[str]
    ruled_out: list[str]
    provisional: bool
    confidence: float
    calibrated: bool
    chances: dict[str, float]
    scores: dict[str, Score]
    answers: dict[str, Answer]
    advice: list[str]
    conflicts: list[str]
    findings: list[str]
    hinges_on: list[str]
    may_hinge_on: list[str]
    find_out: list[str]
    would_settle: bool
    nearest: Nearest | None
    assumed: list[Assumption]
    ruled: list[RuleNote]
    unknown_rules: list[RuleNote]
    not_applicable: list[str]
    total: Total | None
    parts: dict[str, Summary]
