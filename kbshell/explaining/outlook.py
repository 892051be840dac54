"""Where an unfinished consultation stands, and why it asks what it asks."""

from dataclasses import dataclass
from itertools import compress, pairwise

from kbshell.explaining.proof_steps import effect_text
from kbshell.model.conditions import Finding, Rule
from kbshell.model.ground_rules import EffectKind
from kbshell.model.outcome import Outcome
from kbshell.model.questions import UNKNOWN, Answer
from kbshell.reasoning.asking import Position
from kbshell.reasoning.needs import needs

# As many as can be taken in at a glance.
_MOST_CHAINS = 3
_MOST_CANDIDATES = 3
_MOST_ANSWERS = 40
"""A budget: the answers to one question that are tried."""


@dataclass(frozen=True)
class Outlook:
    """About how many questions are left, and the first few `candidates`, as in Candidates.leading."""

    candidates: dict[str, float]
    remaining: int


@dataclass(frozen=True)
class Candidates:
    """The categories that are still `possible`, and those that rules or references have `ruled_out`.

    Where scores choose, `leading` are the likeliest verdicts, each with the share of the likely ways to finish that
    give it. That orders them, but is no calibrated chance.
    """

    leading: dict[str, float]
    possible: list[str]
    ruled_out: list[str]


@dataclass(frozen=True)
class Consequence(Outcome):
    """What one answer would do. If it doesn't settle the result, that is the likeliest one, with its `chance`,
    as in Candidates.leading."""

    answer: Answer
    settles: bool
    chance: float


@dataclass(frozen=True)
class RuleChain:
    """A rule that awaits the answer, through `findings` (each with its line), the nearest to the rule first."""

    kind: EffectKind
    text: str
    line: int
    findings: list[tuple[str, int]]


@dataclass(frozen=True)
class Purpose:
    """It says how many answers were `untried`, for lack of time. It has nothing if the knowledge base keeps its
    candidates `hidden`."""

    question: str
    consequences: list[Consequence]
    rules: list[RuleChain]
    hidden: bool = False
    untried: int = 0


def outlook(position: Position, remaining: int, hidden: bool) -> Outlook:
    return Outlook({} if hidden else dict(list(_leading(position).items())[:_MOST_CANDIDATES]), remaining)


def candidates(position: Position) -> Candidates:
    system, names = position.system, list(position.system.categories)
    left = position.prospects.results.possibly[0, :-1]
    if position.situation.obeyed.surely[0, 0]:  # What comes first for want of an answer rules nothing out.
        left = system.situation(position.row.opened(position.row.states == UNKNOWN)).results.possibly[0, :-1]
    left = left & system.within_range(position.situation)[0]
    leading = _leading(position) if system.scorecard and position.row.real.any() else {}
    return Candidates(leading, list(compress(names, left)), list(compress(names, ~left)))


def _leading(position: Position) -> dict[str, float]:
    names, forecast = position.system.categories, position.forecast
    pairs = zip(forecast.outcomes, forecast.shares.tolist(), strict=True)
    return {names[outcome[0]]: share for outcome, share in pairs if len(outcome) == 1 and share >= 0.01}


def purpose(position: Position, q: int, hidden: bool) -> Purpose:
    system, question = position.system, position.system.questions[q]
    if hidden:
        return Purpose(question.id, [], [], hidden=True)
    consequences, answers = [], system.domains[q] if position.settled is None else ()
    for answer in answers[:_MOST_ANSWERS]:
        after = Position(system, position.row.with_answer(q, question, answer))
        settles = after.settled is not None
        outcome, chance = system.form.outcome(after.leading), 1.0 if settles else after.confidence
        consequences.append(Consequence(**vars(outcome), answer=answer, settles=settles, chance=chance))
    rules, chains = system.rules, []
    for effect in (effect for effect in rules.effects if effect.kind != "finding"):
        truth = position.truth if effect.kind in ("advice", "conflict") else position.prospects.opened.truth
        waiting = needs(system, truth, position.situation, [effect])
        if chain := next((chain for awaited, chain in waiting if awaited == q), None):
            steps = pairwise(rules.nodes[n] for n in chain)
            findings = [
                (node.text, rule.line) for node, rule in steps if isinstance(node, Finding) and isinstance(rule, Rule)
            ]
            chains.append(RuleChain(effect.kind, effect_text(system, effect), effect.line, findings))
        if len(chains) == _MOST_CHAINS:
            break
    return Purpose(question.id, consequences, chains, untried=len(answers[_MOST_ANSWERS:]))
