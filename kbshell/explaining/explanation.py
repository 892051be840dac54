"""Why the outcome is what it is, as plain data built from what Prolog proved."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from kbshell.errors import Error
from kbshell.explaining.gist import Gist
from kbshell.explaining.proof_steps import Proof, proofs
from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.plans import Plans
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers, Rows
from kbshell.model.system import System
from kbshell.prolog.proofs import prove_fitting, prove_forced
from kbshell.reasoning.forcing import Claim
from kbshell.reasoning.key_answers import alone
from kbshell.reasoning.reasons import find_reason

KeyForce = Literal["forces", "carries", "points to"]
"""Key answers give the outcome whatever the others are; or with don't know for all others; or neither is claimed."""


@dataclass(frozen=True)
class Nearest:
    """The reference that the answers fit or, if none `fits`, the nearest.

    `says` has the cells that it needs, and `differences` those that an asked answer doesn't meet.
    """

    name: str
    category: str
    distance: float
    differences: dict[str, Answer]
    fits: bool
    says: dict[str, Answer]


@dataclass(frozen=True)
class Explanation(Gist, Outcome):
    """Why the outcome is what it is: the gist, and the whole proof.

    `key_force` says what the key answers alone are proved to do. `answers` force the outcome whatever the others are,
    and if `minimal`, none of them is spare. `leads` is the least lead that Prolog proved over each rival, or None
    where a rule or a reference decides. `rules` are the deciding rules that fire on those answers, and `findings` the
    findings, advice and conflicts that follow from all answers.

    A provisional verdict isn't `forced`: its `answers` only point to it. `fitting` are the categories with a reference
    that all the answers fit, and `ruled_out` those that they rule out. Where no single rule gives the verdict, but some
    rule does however the rest is answered, `by_cases` has the lines of those that may.
    """

    key_force: KeyForce
    findings: list[Proof]
    nearest: Nearest | None
    answers: dict[str, Answer] = field(default_factory=dict)
    forced: bool = False
    minimal: bool = False
    leads: dict[str, float | None] = field(default_factory=dict)
    rules: list[Proof] = field(default_factory=list)
    fitting: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    by_cases: list[int] = field(default_factory=list)


def key_force(system: System, answers: Answers, outcome: Leaders, key: Collection[str]) -> KeyForce:
    """Of a settled outcome."""
    row, kept = system.row(answers), [system.questions.position(id) for id in key]
    only = row.without(*(q for q in range(len(answers)) if q not in kept))
    if is_proved(system, only, outcome):
        return "forces"
    is_carried = is_proved(system, row, outcome) and is_proved(system, alone(system, row, kept), outcome)
    return "carries" if is_carried else "points to"


def is_proved(system: System, row: Rows, outcome: Leaders) -> bool:
    """Whether the answers of a single row force an outcome. What Python finds, Prolog must confirm."""
    plans = Claim(system, outcome).test(row).plans
    if plans:
        prove(system, row.answers(system.questions, 0), outcome, plans)
    return plans is not None


def with_proof(why: Explanation, system: System, answers: Answers, outcome: Leaders) -> Explanation:
    reason = find_reason(system, system.row(answers), outcome)
    if reason is None:
        raise Error("not_forced")
    kept = tuple(answer if q in reason.questions else None for q, answer in enumerate(answers))
    leads = prove(system, kept, outcome, reason.plans)
    names, scale = system.categories, system.scorecard.scale if system.scorecard else 1
    deciding = [proof for proof in proofs(system, kept, None, system.rules.deciding) if proof.truth == "true"]
    concluded = [proof for proof in deciding if proof.kind == "conclude"][:1]
    concluded = [proof for proof in concluded if [proof.text] == [names[c] for c in outcome]]
    deciding = [proof for proof in deciding if proof.kind == "assume" or (proof.kind == "exclude" and not concluded)]
    fitting, ruled_out = prove_fitting(system, answers) if system.fitting else ([], [])
    return replace(
        why,
        forced=True,
        answers=system.questions.by_id(kept),
        minimal=reason.minimal,
        leads={names[rival]: None if lead is None else lead / scale for rival, lead in leads.items()},
        rules=sorted(deciding, key=lambda proof: proof.kind != "assume") + concluded,
        fitting=[names[c] for c in fitting],
        ruled_out=[names[c] for c in ruled_out],
        by_cases=[] if concluded else _by_cases(system, kept, outcome),
    )


def _by_cases(system: System, answers: Answers, outcome: Leaders) -> list[int]:
    if system.fitting or len(outcome) != 1 or not system.rules.conclusions:
        return []
    prospects = system.prospects(system.row(answers))
    if system.scorecard and prospects.results.possibly.sum() > 1:
        return []
    return list(dict.fromkeys(effect.line for effect in prospects.conclusions_in_play if (effect.target,) == outcome))


def prove(system: System, answers: Answers, outcome: Leaders, plans: Plans | None) -> dict[int, int | None]:
    """The least leads that Prolog proves. Nothing is claimed that it rejects."""
    leads = None if plans is None else prove_forced(system, answers, outcome, plans)
    if leads is None:
        raise RuntimeError("Prolog rejected the proof of a verdict. This is a fault in kbshell.")
    return leads
