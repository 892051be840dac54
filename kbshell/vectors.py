"""Trainers and clustering for plain numeric vectors. A trainer takes points, and their categories from 0."""

from kbshell.learning.clustering import Clustering, k_means, maximin, threshold
from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, as_categories, graded, margin
from kbshell.learning.statistical import bayes, discriminant, prototype
from kbshell.learning.textbook import absolute, two_class

__all__ = [
    "Clustering",
    "Linear",
    "Options",
    "absolute",
    "as_categories",
    "bayes",
    "discriminant",
    "graded",
    "k_means",
    "margin",
    "maximin",
    "prototype",
    "threshold",
    "two_class",
]
