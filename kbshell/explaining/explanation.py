"""Why the outcome is what it is, as plain data built from what Prolog proved."""

from dataclasses import dataclass, field

from kbshell.errors import Error
from kbshell.explaining.proof_steps import Proof, proofs
from kbshell.model.outcome import Leaders, Outcome
from kbshell.model.plans import Plans
from kbshell.model.questions import Answer
from kbshell.model.rows import Answers
from kbshell.model.system import System
from kbshell.prolog.proofs import prove_fitting, prove_forced
from kbshell.reasoning.reasons import find_reason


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
class Explanation(Outcome):
    """Why the outcome is what it is.

    `answers` force it whatever the others are, and if `minimal`, none of them is spare. `leads` is the least
    lead that Prolog proved over each rival, or None where a rule or a reference decides. `rules` are the deciding rules
    that fire on those answers, and `findings` the findings, advice and conflicts that follow from all answers.

    A provisional verdict isn't `forced`: its `answers` only point to it. `fitting` are the categories with a reference
    that all the answers fit, and `ruled_out` those that they rule out. Where no single rule gives the verdict, but some
    rule does however the rest is answered, `by_cases` has the lines of those that may.
    """

    answers: dict[str, Answer]
    minimal: bool
    leads: dict[str, float | None]
    rules: list[Proof]
    findings: list[Proof]
    nearest: Nearest | None
    forced: bool = True
    fitting: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    by_cases: list[int] = field(default_factory=list)


def explain(
    system: System, answers: Answers, outcome: Leaders, findings: list[Proof], nearest: Nearest | None
) -> Explanation:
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
    return Explanation(
        **vars(system.form.outcome(outcome)),
        answers=system.questions.by_id(kept),
        minimal=reason.minimal,
        leads={names[rival]: None if lead is None else lead / scale for rival, lead in leads.items()},
        rules=sorted(deciding, key=lambda proof: proof.kind != "assume") + concluded,
        findings=findings,
        nearest=nearest,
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
