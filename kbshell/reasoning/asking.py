"""Which question a consultation asks next, and when it stops."""

import numpy as np

from kbshell.model.questions import OPEN
from kbshell.model.rows import Rows
from kbshell.model.system import Outcome, System
from kbshell.model.truth import evaluate
from kbshell.reasoning.forcing import settled_outcome
from kbshell.reasoning.needs import needs, undecided_assumptions


def next_question(system: System, row: Rows, everything: bool) -> int | None:
    """The next question in the author's order, after the premises of any rule that may assume it."""
    outcome = None if everything else settled_outcome(system, row)
    if outcome is not None:
        return next(iter(awaited_by_advice(system, row, outcome)), None)
    situation, rules = system.situation(row), system.rules
    for q in np.flatnonzero((row.states[0] == OPEN) & ~situation.assumed[0][0]).tolist():
        pending = undecided_assumptions(rules, situation.truth, q)
        return next((premise for premise, _ in needs(rules, situation.truth, situation.rows, pending)), int(q))
    return None


def awaited_by_advice(system: System, row: Rows, outcome: Outcome) -> list[int]:
    """The open questions that could still add advice or a conflict to a settled outcome."""
    rules = system.rules
    effects = rules.of_kind("advice", "conflict")
    if not effects:
        return []
    rows = system.situation(row).rows
    truth = evaluate(rules, range(len(rules.nodes)), rows, system.marked(outcome))
    said = {(effect.kind, effect.value) for effect in effects if truth.true[effect.node] & 1}
    unsaid = [effect for effect in effects if (effect.kind, effect.value) not in said]
    return list(dict.fromkeys(q for q, _ in needs(rules, truth, rows, unsaid)))
