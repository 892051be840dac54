"""Why not and what if, on random systems and on trained ones of every method, against brute force."""

import random

import pytest
from support import BruteForce, consult, outcome_of, random_classifier, random_references, without

import kbshell
from kbshell.consulting.consultation import Consultation
from kbshell.model.definition import LEARNED_METHODS
from kbshell.reasoning import changes


def system(seed):
    return (
        random_classifier(seed)
        if seed < 90
        else kbshell.load(random_references(seed)[0], LEARNED_METHODS[seed % len(LEARNED_METHODS)])
    )


def verdicts(seed):
    """Complete ones, and ones that stopped early."""
    kb = system(seed)
    brute = BruteForce(kb)
    for answers in random.Random(seed).choices(brute.sets, k=2):
        given = dict(zip(brute.ids, answers, strict=True))
        yield from (
            (kb, brute, verdict) for verdict in (kb.classify(given), consult(Consultation(kb), given).verdict())
        )


def fewest(brute, given, category):
    reaching = (
        dict(zip(brute.ids, answers, strict=True)) for answers in brute.sets if brute.outcomes[answers] == (category,)
    )
    return min((sum(other[id] != answer for id, answer in given.items()) for other in reaching), default=None)


@pytest.mark.parametrize("seed", range(118))
def test_why_not_reaches_the_category_with_the_fewest_changes(seed):
    for kb, brute, verdict in verdicts(seed):
        given, reason = verdict.answers, verdict.why().answers
        assert brute.reachable(reason) == {outcome_of(verdict)}
        assert all(len(brute.reachable(without(reason, id))) > 1 for id in reason)
        for category in kb.categories:
            found, least = verdict.why_not(category), fewest(brute, given, category)
            assert (found.proved, found.reachable) == (True, least is not None)
            if found.reachable:
                assert brute.reachable(given | found.changes) == {(category,)}
                assert len(found.changes.keys() & given.keys()) == least
                for id in found.changes.keys() - given.keys():
                    assert brute.reachable(without(given | found.changes, id)) != {(category,)}


@pytest.mark.parametrize("seed", range(0, 118, 3))
def test_what_if_is_true_and_lists_every_change_that_matters(seed):
    for kb, brute, verdict in verdicts(seed + seed % 2):
        given = verdict.answers
        listed = verdict.what_ifs()
        for change in listed:
            reachable = brute.reachable(given | {change.question: change.answer})
            assert change == verdict.what_if(change.question, change.answer)
            assert len(reachable) > 1 if change.depends_on else reachable == {outcome_of(change)}
        mattering = {id for id in given if brute.reachable(without(given, id)) != {outcome_of(verdict)}}
        assert {change.question for change in listed} == mattering
        assert verdict.answers == given
        if kb.system.scorecard and len(given) == len(brute.ids):
            found = verdict.contributions()
            lead = verdict.scores[found.leader] - verdict.scores[found.rival]
            assert found.start + sum(part.points for part in found.parts) == pytest.approx(lead)


def test_a_bounded_search_says_that_it_is_not_proved(monkeypatch):
    monkeypatch.setattr(changes, "WORK", 0)
    monkeypatch.setattr(changes, "_FIRST_WIDTH", 1)
    unproved = 0
    for kb, brute, verdict in (each for seed in range(20) for each in verdicts(seed)):
        for found in map(verdict.why_not, kb.categories):
            size = len(found.changes.keys() & verdict.answers.keys()) if found.reachable else None
            assert not found.proved or size == fewest(brute, verdict.answers, found.category)
            unproved += not found.proved
    assert unproved
