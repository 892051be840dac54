"""Where an unfinished consultation stands, and why it asks what it asks."""

from dataclasses import dataclass
from itertools import pairwise

from kbshell.explaining.proof_steps import effect_text
from kbshell.model.conditions import Finding, Rule
from kbshell.model.ground_rules import EffectKind
from kbshell.model.outcome import Outcome
from kbshell.model.questions import Answer
from kbshell.reasoning.asking import Position
from kbshell.reasoning.needs import needs

# As many as can be taken in at a glance.
_MOST_CHAINS = 3
_MOST_ANSWERS = 12
_MOST_CANDIDATES = 3


@dataclass(frozen=True)
class Outlook:
    """The likeliest categories with their chances, and about how many questions are left."""

    candidates: dict[str, float]
    remaining: int


@dataclass(frozen=True)
class Consequence(Outcome):
    """What one answer would do. If it doesn't settle the result, that is the likeliest one, with its `chance`."""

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
    question: str
    consequences: list[Consequence]
    rules: list[RuleChain]


def outlook(position: Position, mode: str) -> Outlook:
    names, forecast = position.system.categories, position.forecast
    pairs = zip(forecast.outcomes, forecast.shares.tolist(), strict=True)
    likely = [(names[outcome[0]], share) for outcome, share in pairs if len(outcome) == 1 and share >= 0.01]
    return Outlook(dict(likely[:_MOST_CANDIDATES]), position.remaining(mode))


def purpose(position: Position, q: int) -> Purpose:
    system, question = position.system, position.system.questions[q]
    consequences = []
    for answer in system.domains[q][-_MOST_ANSWERS:] if position.settled is None else ():
        after = Position(system, position.row.with_answer(q, question, answer))
        settles = after.settled is not None
        outcome, chance = system.form.outcome(after.leading), 1.0 if settles else after.confidence
        consequences.append(Consequence(**vars(outcome), answer=answer, settles=settles, chance=chance))
    rules, chains = system.rules, []
    for effect in (effect for effect in rules.effects if effect.kind != "finding"):
        waiting = needs(system, position.truth, position.situation, [effect])
        if chain := next((chain for awaited, chain in waiting if awaited == q), None):
            steps = pairwise(rules.nodes[n] for n in chain)
            findings = [
                (node.text, rule.line) for node, rule in steps if isinstance(node, Finding) and isinstance(rule, Rule)
            ]
            chains.append(RuleChain(effect.kind, effect_text(system, effect), effect.line, findings))
        if len(chains) == _MOST_CHAINS:
            break
    return Purpose(question.id, consequences, chains)
