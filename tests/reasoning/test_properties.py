"""Reasoning on random systems, with ties, terms and rules, against brute force."""

import random

import pytest
from support import DK, BruteForce, consult, outcome_of, random_classifier, without

from kbshell.consulting.consultation import Consultation
from kbshell.reasoning import forcing


def samples(seed, count=10):
    kb = random_classifier(seed)
    brute = BruteForce(kb)
    for answers in random.Random(seed).choices(brute.sets, k=count):
        yield kb, brute, dict(zip(brute.ids, answers, strict=True)), brute.outcomes[answers]


@pytest.mark.parametrize("seed", range(90))
def test_a_reason_forces_the_outcome_and_has_no_spare_answer(seed):
    for kb, brute, answers, outcome in samples(seed):
        why = kb.classify(answers).why()
        assert why.answers.items() <= answers.items()
        assert brute.reachable(why.answers) == {outcome}
        assert why.minimal
        assert all(brute.reachable(without(why.answers, id)) != {outcome} for id in why.answers)


@pytest.mark.parametrize("seed", range(90, 180))
def test_stopping_early_changes_neither_the_verdict_nor_the_advice(seed):
    for kb, brute, answers, outcome in samples(seed):
        verdict = consult(Consultation(kb), answers).verdict()
        assert brute.reachable(verdict.answers) == {outcome} == {outcome_of(verdict)}
        assert set(verdict.advice) == set(kb.classify(answers).advice)
        assert brute.reachable(verdict.why().answers) == {outcome}


@pytest.mark.parametrize("seed", range(180, 240))
def test_every_dont_know_that_matters_is_named(seed):
    for kb, brute, answers, outcome in samples(seed, 20):
        unknown = {id for id, answer in answers.items() if answer == DK}
        named = set(kb.classify(answers).hinges_on)
        assert brute.reachable(without(answers, *unknown - named)) == {outcome}
        if len(unknown) < len(answers):
            assert bool(named) == (brute.reachable(without(answers, *unknown)) != {outcome})


def test_a_search_that_gives_up_keeps_answers_and_says_so(monkeypatch):
    monkeypatch.setattr(forcing, "STEPS", 0)
    unproved = 0
    for seed in range(40):
        for kb, brute, answers, outcome in samples(seed, 5):
            why = kb.classify(answers).why()
            assert brute.reachable(why.answers) == {outcome}
            spare = any(brute.reachable(without(why.answers, id)) == {outcome} for id in why.answers)
            assert not (spare and why.minimal)
            unproved += not why.minimal
    assert unproved
