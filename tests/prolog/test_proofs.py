import itertools
import random

import pytest
from support import DK, BruteForce, random_classifier, without

from kbshell.model.plans import Plans, Split, Tried
from kbshell.prolog.proofs import prove_forced


def every_way(system, answers):
    """The plan that tries all real answers to the don't-knows."""
    unknown = [q for q, answer in enumerate(answers) if answer == DK]
    real, cover = [system.domains[q][:-1] for q in unknown], None
    for q, own in zip(unknown, real, strict=True):
        cover = Split(q, [cover] * len(own))
    return Tried(cover, [dict(zip(unknown, way, strict=True)) for way in itertools.product(*real)])


@pytest.mark.parametrize("seed", range(40))
def test_prolog_proves_just_the_outcomes_that_are_forced(seed):
    kb, rng = random_classifier(seed), random.Random(seed)
    brute, count = BruteForce(kb), len(kb.categories)
    for answers in rng.choices(brute.sets, k=6):
        hidden = rng.randrange(len(answers))
        cases = ((*answers[:hidden], answer, *answers[hidden + 1 :]) for answer in kb.system.domains[hidden])
        split = Split(hidden, [every_way(kb.system, case) for case in cases])
        plans = Plans(split, [(leader, rival, split) for leader in range(count) for rival in range(count)])
        given = without(dict(zip(brute.ids, answers, strict=True)), brute.ids[hidden])
        for claimed in [(), (0,), (1,), (0, 1)]:
            forced = brute.reachable(given) == {tuple(kb.categories[c] for c in claimed)}
            proved = prove_forced(kb.system, kb.form.questions.read(given), claimed, plans)
            assert (proved is not None) == forced
            assert forced or prove_forced(kb.system, kb.form.questions.read(given), claimed, Plans(None, [])) is None


def test_a_plan_that_skips_a_case_is_rejected(production):
    given = production.form.questions.read({"capacity": "yes", "breakdowns": "no", "quality": "yes", "queues": "no"})
    assert prove_forced(production.system, given, (0,), Plans(Split(4, [None] * 3), [])) is not None
    assert prove_forced(production.system, given, (0,), Plans(Split(4, [None] * 2), [])) is None
