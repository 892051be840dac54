"""All 243 answer sets, against the published weights in exact arithmetic."""

import itertools
from fractions import Fraction

import pytest
from support import DK, consult, outcome_of, without

WEIGHTS = {
    "very good": "0.825 0.7 0.575 0.675 0.575",
    "good": "0.475 0.7 0.725 0.675 0.725",
    "fair": "0.675 0.875 0.65 0.775 0.575",
    "not quite good": "0.725 0.825 0.475 0.8 0.675",
    "poor": "0.575 0.75 0.675 0.875 0.5",
    "very poor": "0.625 0.9 0.6 0.8 0.6",
}
VALUES = {"yes": 1, DK: Fraction(1, 2), "no": 0}
IDS = ["capacity", "breakdowns", "quality", "queues", "skills"]


def published_scores(answers):
    return {
        name: sum(Fraction(weight) * VALUES[answer] for weight, answer in zip(row.split(), answers, strict=True))
        for name, row in WEIGHTS.items()
    }


def published(answers):
    scores = published_scores(answers)
    return () if set(answers) == {DK} else tuple(name for name in scores if scores[name] == max(scores.values()))


OUTCOMES = {answers: published(answers) for answers in itertools.product(VALUES, repeat=5)}


def reachable(given):
    return {outcome for answers, outcome in OUTCOMES.items() if given.items() <= set(zip(IDS, answers, strict=True))}


def test_training_gives_the_published_table(production):
    training = production.training
    assert (training.passes, training.corrections, training.converged) == (11, 44, True)
    assert training.weights == [[float(weight) for weight in row.split()] for row in WEIGHTS.values()]
    assert production.misses == []


def test_classify_gives_the_published_verdicts_and_scores(production):
    for answers, expected in OUTCOMES.items():
        verdict = production.classify(answers)
        assert outcome_of(verdict) == expected
        assert verdict.scores == {name: float(score) for name, score in published_scores(answers).items()}
    assert sum(len(outcome) > 1 for outcome in OUTCOMES.values()) == 30


@pytest.mark.parametrize("mode", ["settled", "all"])
def test_a_consultation_gives_the_verdict_and_advice_of_the_whole_questionnaire(production, mode):
    asked = []
    for answers, expected in OUTCOMES.items():
        consultation = consult(production.consult(mode), dict(zip(IDS, answers, strict=True)))
        verdict, whole = consultation.verdict(), production.classify(answers)
        assert (outcome_of(verdict), verdict.advice) == (expected, whole.advice)
        for name, score in verdict.scores.items():
            low, high = score if isinstance(score, tuple) else (score, score)
            assert low <= whole.scores[name] <= high
        asked.append(consultation.asked)
    assert all(ids == IDS for ids in asked) if mode == "all" else min(map(len, asked)) < 5


def test_each_reason_forces_its_verdict_and_has_no_spare_answer(production):
    for answers, expected in OUTCOMES.items():
        why = production.classify(answers).why()
        assert why.answers.items() <= set(zip(IDS, answers, strict=True))
        assert reachable(why.answers) == {expected}
        assert why.minimal
        assert all(reachable(without(why.answers, id)) != {expected} for id in why.answers)


def test_the_proved_leads_are_the_true_worst_cases(production):
    for answers, expected in OUTCOMES.items():
        why = production.classify(answers).why()
        fitting = [published_scores(a) for a in OUTCOMES if why.answers.items() <= set(zip(IDS, a, strict=True))]
        assert len(why.leads) == (5 if expected else 0)
        for rival, lead in why.leads.items():
            assert lead == float(min(scores[expected[0]] - scores[rival] for scores in fitting))


def test_dont_knows_are_named_exactly_when_they_could_change_the_verdict(production):
    for answers, expected in OUTCOMES.items():
        given = dict(zip(IDS, answers, strict=True))
        unknown = [id for id in IDS if given[id] == DK]
        named = production.classify(answers).hinges_on
        assert bool(named) == (reachable(without(given, *unknown)) != {expected})
        assert reachable(without(given, *set(unknown) - set(named))) == {expected}


def test_a_tie_comes_with_the_nearest_reference(production):
    verdict = production.classify(["no", "?", "no", "yes", "no"])
    assert (verdict.category, verdict.tied) == (None, ["poor", "very poor"])
    assert (verdict.nearest.name, verdict.nearest.differences) == ("congested plant", {"quality": DK})


def test_the_nearest_reference_says_whether_the_answers_fit_it(production):
    assert production.classify(["yes", "no", "yes", "no", "yes"]).nearest.fits
    assert not production.classify(["yes", "no", "yes", "no", "no"]).nearest.fits
