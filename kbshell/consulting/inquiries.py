"""What can be asked about a consultation. presentation/inquiry_table.py offers these to every interface."""

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.verdict import Verdict
from kbshell.explaining.alternatives import Contributions, WhyNot
from kbshell.explaining.explanation import Explanation
from kbshell.explaining.improvement import Improvement
from kbshell.explaining.outlook import Candidates, Purpose
from kbshell.explaining.proof_steps import Proof
from kbshell.explaining.rule_queries import Solution
from kbshell.explaining.what_if import WhatIf


def why_asked(consultation: Consultation) -> Purpose:
    return consultation.why_asked()


def candidates(consultation: Consultation) -> Candidates:
    return consultation.candidates()


def verdict(consultation: Consultation, part: str = "") -> Verdict:
    return consultation.reached_verdict().part(part)


def why(consultation: Consultation, part: str = "") -> Explanation:
    return verdict(consultation, part).why()


def improve(consultation: Consultation, part: str = "") -> Improvement:
    return verdict(consultation, part).improve()


def why_not(consultation: Consultation, category: str) -> WhyNot:
    """A question mark after the category does no harm."""
    return consultation.reached_verdict().why_not(
        category if category in consultation.kb.categories else category.removesuffix("?")
    )


def what_if(consultation: Consultation, question: str | None = None, answer: str = "?") -> list[WhatIf]:
    verdict = consultation.reached_verdict()
    return (
        verdict.what_ifs() if question is None else [verdict.what_if(consultation.listed_question(question).id, answer)]
    )


def scores(consultation: Consultation, rival: str = "") -> Contributions:
    return consultation.reached_verdict().contributions(rival)


def how(consultation: Consultation, finding: str = "") -> list[Proof]:
    """Without a name, the findings that hold or, if none does, why they don't."""
    return consultation.rule_queries().how(finding or "finding")


def trace(consultation: Consultation) -> list[Proof]:
    return consultation.rule_queries().trace()


def prove(consultation: Consultation, goal: str) -> list[Solution]:
    return consultation.rule_queries().prove(goal)


def rules(consultation: Consultation) -> str:
    return consultation.kb.system.rules.source
