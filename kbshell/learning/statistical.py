"""Trainers that work in one step, from each category's mean."""

import numpy as np
from numpy.typing import ArrayLike

from kbshell.learning.linear import Linear, examples
from kbshell.model.rows import Floats, Ints


def _means(x: Floats, y: Ints, count: int) -> tuple[Floats, Floats]:
    """Each category's mean and its number of points."""
    sizes = np.bincount(y, minlength=count).clip(1).astype(float)
    return np.array([x[y == c].sum(axis=0, dtype=float) for c in range(count)]) / sizes[:, None], sizes


def prototype(points: ArrayLike, categories: ArrayLike) -> Linear:
    """Minimum distance to each category's mean z: d(x) = z·x - |z|²/2."""
    means, _ = _means(*examples(points, categories))
    return Linear(means, -(means**2).sum(axis=1) / 2)


def discriminant(points: ArrayLike, categories: ArrayLike) -> Linear:
    """Linear discriminant analysis. The covariance is shrunk towards a sphere by the OAS estimate."""
    x, y, count = examples(points, categories)
    means, sizes = _means(x, y, count)
    spread = x - means[y].astype(x.dtype)
    n, d = spread.shape
    covariance = (spread.T @ spread).astype(float) / n
    level, squares = np.trace(covariance) / d, (covariance**2).mean()
    excess = (n + 1) * (squares - level**2 / d)
    shrinkage = np.clip((squares + level**2) / excess, 0.001, 1) if excess > 0 else 1.0
    shrunk = (1 - shrinkage) * covariance + shrinkage * (level or 1.0) * np.eye(d)
    weights = np.linalg.solve(shrunk, means.T).T
    return Linear(weights, np.log(sizes / n) - (weights * means).sum(axis=1) / 2)


def bayes(points: ArrayLike, categories: ArrayLike) -> Linear:
    """Naive Bayes. Inputs from 0 to 1 are taken as the chance of a yes; others as normal, with one variance each."""
    x, y, count = examples(points, categories)
    means, sizes = _means(x, y, count)
    prior = np.log(sizes / len(x))
    if x.min() < 0 or x.max() > 1:
        weights = means / (((x - means[y]) ** 2).mean(axis=0) + 1e-6 * (x.var() or 1.0))
        return Linear(weights, prior - (weights * means).sum(axis=1) / 2)
    usual = (x.sum(axis=0, dtype=float) + 0.5) / (len(x) + 1)
    chance = (means * sizes[:, None] + usual) / (sizes[:, None] + 1)
    return Linear(np.log(chance / (1 - chance)), prior + np.log(1 - chance).sum(axis=1))
