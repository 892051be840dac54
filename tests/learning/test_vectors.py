import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB

import kbshell
from kbshell import vectors


def blobs(n=600):
    random = np.random.default_rng(0)
    y = random.integers(3, size=n)
    return random.normal(size=(n, 4)) @ random.normal(size=(4, 4)) + 4 * random.normal(size=(3, 4))[y], y


def test_minimum_distance_scores_as_in_the_textbook():
    model = vectors.prototype([(0, 0), (2, 2), (4, 2), (6, 7)], [0, 0, 1, 2])
    assert model.scores((4, 4)).tolist() == [7, 14, 9.5]
    assert model.classify((4, 4)) == 1


def test_the_two_class_perceptron_runs_as_in_the_textbook():
    run = vectors.two_class([(3, 1), (1, 2), (-1, 2), (-2, 1)], [0, 0, 1, 1])
    assert run.products == [0, 6, 0, 9, 11, 2, 6]
    assert (run.weights.tolist(), run.converged) == ([4, -1, 0], True)


def test_one_absolute_correction_mends_its_point():
    points, categories = [(3, 1), (-40, 2), (5, -30)], [0, 1, 2]
    for last in range(1, 3):
        model = vectors.absolute(points[: last + 1], categories[: last + 1], c=0.001, passes=1)
        assert model.classify(points[last]) == last
    assert vectors.absolute(points, categories).classify(points).tolist() == categories


def test_the_discriminant_agrees_with_scikit_learn():
    x, y = blobs()
    assert (vectors.discriminant(x, y).classify(x) == LinearDiscriminantAnalysis().fit(x, y).predict(x)).mean() > 0.99


def test_naive_bayes_agrees_with_scikit_learn():
    x, y = blobs()
    x = x > np.median(x, axis=0)
    assert (vectors.bayes(x, y).classify(x) == BernoulliNB().fit(x, y).predict(x)).mean() > 0.98


@pytest.mark.parametrize("trainer", [vectors.margin, vectors.bayes])
def test_real_valued_points_are_learned(trainer):
    x, y = blobs()
    assert (trainer(x[:400], y[:400]).classify(x[400:]) == y[400:]).mean() > 0.9


def test_graded_learns_cut_points():
    x = np.arange(30.0)[:, None]
    assert vectors.as_categories(vectors.graded(x, np.arange(30) // 10)).classify([[2], [15], [28]]).tolist() == [
        0,
        1,
        2,
    ]


def test_bad_vectors_are_refused():
    with pytest.raises(kbshell.Error, match="a category number for each"):
        vectors.margin([(1, 2)], [0, 1])
