"""Has Prolog prove a verdict and the truth of rules, and returns the proofs as plain data."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from kbshell.model.fitting import Fitting
from kbshell.model.outcome import Leaders
from kbshell.model.plans import Plan, Plans, Split
from kbshell.model.questions import UNKNOWN, Answer, Question
from kbshell.model.rows import Answers, Flags
from kbshell.model.scorecard import conditions_of
from kbshell.model.system import System
from kbshell.prolog import engine
from kbshell.prolog.node_terms import node_term

Status = Literal["true", "false", "unknown", "open"]


class Justified(NamedTuple):
    """A node's truth, and the nodes that this rests on."""

    truth: Status
    grounds: list[int]


Justification = dict[int, Justified]


def prove_forced(system: System, reason: Answers, outcome: Leaders, plans: Plans) -> dict[int, int | None] | None:
    """The leader's least lead over each rival, in points, or None if Prolog can't prove the outcome.

    A lead is None where a rule or a reference keeps the scores from mattering.
    """
    given, duels = (
        list(map(_answer, system.questions, reason, strict=True)),
        [[*pair, _plan(system, plan)] for *pair, plan in plans.duels],
    )
    planned = [_plan(system, plans.rules), duels, _plan(system, plans.tried)]
    leads = engine.call("prove", "forces", _system(system), _rules(system), given, outcome, planned)
    return None if leads is None else {rival: None if lead == "none" else lead for rival, lead in leads}


def prove_fitting(system: System, answers: Answers) -> tuple[list[int], list[int]]:
    """The categories with a reference that surely fits, and those that are surely ruled out."""
    given = list(map(_answer, system.questions, answers, strict=True))
    fitting, ruled_out = engine.call("prove", "fitting", _system(system), _rules(system), given)
    return fitting, ruled_out


def justify(system: System, answers: Answers, outcome: Leaders | None, nodes: Sequence[int]) -> Justification:
    """Why each node is true, false, unknown or still open. An `outcome` of None is itself still open."""
    if not nodes:
        return {}
    given = list(map(_answer, system.questions, answers, strict=True))
    steps = engine.call("prove", "proofs", _rules(system), given, "open" if outcome is None else outcome, nodes)
    return {node: Justified(status, grounds) for node, status, grounds in steps}


def _plan(system: System, plan: Plan) -> object:
    if plan is None:
        return None
    if isinstance(plan, Split):
        return [plan.question, [_plan(system, case) for case in plan.cases]]
    examples = [[[q, _answer(system.questions[q], a)] for q, a in example.items()] for example in plan.examples]
    return ["tried", _plan(system, plan.cover), examples]


def _system(system: System) -> list[object]:
    card = None
    if scorecard := system.scorecard:
        terms = list(zip((list(conditions_of(t).items()) for t in scorecard.terms), scorecard.term_points, strict=True))
        card = [scorecard.bias, np.diff(scorecard.offsets), scorecard.points.T, terms, int(scorecard.takes_ranges)]
    named = system.rules.dont_knows_named
    concludes = [[effect.target, effect.node, named.get(i, [])] for i, effect in enumerate(system.rules.conclusions)]
    excludes = [[effect.target, effect.node] for effect in system.rules.exclusions]
    domains = [
        [_answer(question, answer) for answer in domain]
        for question, domain in zip(system.questions, system.domains, strict=True)
    ]
    references = system.fitting and _references(system.fitting)
    return [len(system.categories), card, concludes, excludes, domains, references, system.tries_dont_knows]


def _references(fitting: Fitting) -> list[object]:
    def sets(flags: Flags) -> list[int]:
        """One for each column."""
        return [int.from_bytes(bits.tobytes(), "little") for bits in np.packbits(flags.T, axis=1, bitorder="little")]

    met, spared = sets(fitting.fit.accepts), sets(fitting.survival.accepts)
    return [
        int(fitting.strict),
        sets(fitting.categories[:, None] == np.arange(fitting.count)),
        sets(fitting.priorities[:, None] == np.unique(fitting.priorities)),
        sets(~fitting.indifference.accepts[:, fitting.fit.offsets[:-1] + UNKNOWN]),
        [
            [met[start:stop], spared[start:stop], np.flatnonzero(fitting.abnormal[start:stop])]
            for start, stop in pairwise(fitting.fit.offsets)
        ],
    ]


def _rules(system: System) -> list[object]:
    def assumptions(q: int, question: Question) -> list[object]:
        nodes: dict[Answer, list[int]] = {}
        for effect in system.rules.assumptions.get(q, []):
            nodes.setdefault(effect.value, []).append(effect.node)
        premises = system.questions.premises.get(q, {})
        only_if: list[object] = [["only_if", [p, np.flatnonzero(letting)]] for p, letting in premises.items()]
        return only_if + [[_answer(question, answer), ids] for answer, ids in nodes.items()]

    return [
        list(map(node_term, system.rules.nodes)),
        [assumptions(q, question) for q, question in enumerate(system.questions)],
    ]


def _answer(question: Question, answer: Answer | None) -> object:
    return "open" if answer is None else [question.state(answer), None if isinstance(answer, str) else answer]
