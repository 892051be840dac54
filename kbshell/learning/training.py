"""From a knowledge base's examples to its scorecard, by the method that it names."""

from dataclasses import dataclass

import numpy as np

from kbshell.learning.classic import Observer, classic
from kbshell.learning.encoding import Encoding
from kbshell.model.definition import Definition
from kbshell.model.rows import Examples
from kbshell.model.scorecard import Scorecard


@dataclass(frozen=True)
class Training:
    """How training went. `weights` has a row per category and a column per name in `inputs`."""

    method: str
    passes: int
    corrections: int
    converged: bool
    inputs: list[str]
    weights: list[list[float]]
    bias: list[float]


def train(definition: Definition, observer: Observer | None = None) -> tuple[Scorecard, Training]:
    form, method = definition.form, definition.method
    name = method.name or "classic"
    examples = Examples.joined([definition.references, definition.cases])
    order = examples.order()
    encoding = Encoding(form.questions)
    inputs, count = encoding.whole(examples.rows.states[order]), len(form.categories)
    run = classic(inputs, encoding.resolution, examples.categories[order], count, method.c, method.passes, observer)
    card = encoding.scorecard(run.weights, np.zeros(count, np.int64), run.scale)
    weights = (run.weights / run.scale).tolist()
    return card, Training(name, run.passes, run.corrections, run.converged, encoding.names, weights, [0.0] * count)
