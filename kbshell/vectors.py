"""The trainers, for plain numeric vectors. Each takes points, and their categories numbered from 0."""

from kbshell.learning.linear import Linear
from kbshell.learning.margin import Options, as_categories, graded, margin
from kbshell.learning.statistical import bayes, discriminant, prototype
from kbshell.learning.textbook import absolute, two_class

__all__ = [
    "Linear",
    "Options",
    "absolute",
    "as_categories",
    "bayes",
    "discriminant",
    "graded",
    "margin",
    "prototype",
    "two_class",
]
