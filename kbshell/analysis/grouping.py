"""Finding groups among unlabelled answer sets, and describing them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from kbshell.errors import Error
from kbshell.explaining.learned_rules import described
from kbshell.learning import clustering
from kbshell.learning.birth_death import FREE, birth_and_death, is_real
from kbshell.learning.encoding import Encoding
from kbshell.learning.induction import Induced, telling_rule
from kbshell.learning.landmarks import typical_example
from kbshell.model.definition import Form
from kbshell.model.distance import differences
from kbshell.model.outcome import Leaders
from kbshell.model.questions import OPEN, UNKNOWN, Answer
from kbshell.model.rows import Flags, Floats, Ints, Rows, canonical_order, thinned
from kbshell.model.situation import Situation
from kbshell.model.system import System
from kbshell.reasoning.forcing import settling
from kbshell.reasoning.nearest import closest

GROUPING_METHODS = ("birth-and-death", "threshold", "maximin", "k-means")
# Judgements, not measurements.
_CLARITIES = {"clear": 0.25, "moderate": 0.12, "weak": -math.inf}
"""The least silhouette of each."""
_MATCH = 0.6
"""The share of a group that must get a category for the group to match it."""
_FAR = 1 / 3
"""The share of differing answers that is far. A judgement, not a measurement."""
_COMPARED = 40
"""A budget: this many references are compared with each other."""
# Budgets: the rows that are sampled for the threshold curve, for the silhouette, and for a group's match.
_CURVE_ROWS = 2000
_SILHOUETTE_ROWS = 1500
_MATCH_ROWS = 100


@dataclass(frozen=True)
class Search:
    """How to look for groups. A parameter implies its method."""

    method: str = ""
    threshold: float | None = None
    fraction: float | None = None
    groups: int | None = None
    starts: Sequence[int] = ()
    seed: int = 0
    curve: bool = False

    def chosen_method(self) -> str:
        given = {
            "threshold": self.threshold is not None,
            "maximin": self.fraction is not None,
            "k-means": bool(self.starts) or self.groups is not None,
        }
        implied = {name for name, present in given.items() if present} | ({self.method} - {""})
        if (
            len(implied) > 1
            or not implied <= set(GROUPING_METHODS)
            or min(self.threshold or 0, self.fraction or 0, self.seed) < 0
        ):
            raise Error("unclear_grouping")
        return implied.pop() if implied else GROUPING_METHODS[0]


@dataclass(frozen=True)
class Group:
    """`members` are its table rows, or its consultations' files. `rule` covers a share of them, with a precision."""

    size: int
    members: list[int] | list[str]
    typical: dict[str, Answer]
    rule: list[tuple[str, str]]
    covers: float
    precision: float
    matches: str | None


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups, the largest first. `clarity` is "clear", "moderate", "weak" or "none", by the `silhouette`.

    `curve` pairs thresholds with numbers of groups, and `flat` is its flat stretch.
    """

    method: str
    groups: list[Group]
    clarity: str
    silhouette: float
    curve: list[tuple[float, int]]
    flat: list[float]


def find_groups(form: Form, system: System | None, rows: Rows, members: list[Any], search: Search) -> Grouping:
    """`members` name the rows. With a `system`, its rules hold groups together, and its categories are matched."""
    if len(rows) < 2:
        raise Error("one_to_group" if len(rows) else "nothing_to_group")
    method, points = search.chosen_method(), _points(form, rows)
    needs_curve = search.curve or (method == "threshold" and search.threshold is None)
    curve = clustering.threshold_curve(points[thinned(len(rows), _CURVE_ROWS)]) if needs_curve else []
    flat = clustering.flat_stretch(curve, len(rows))
    if method == "threshold":
        middle = flat[len(flat) // 2] if flat else math.inf
        labels = clustering.threshold(points, middle if search.threshold is None else search.threshold).labels
    elif method == "maximin":
        labels = clustering.maximin(points, 0.5 if search.fraction is None else search.fraction).labels
    elif method == "k-means":
        labels = clustering.k_means(points, _starts(points, members, search.groups, search.starts), search.seed).labels
    else:
        labels = birth_and_death(form.questions, rows.states, _anchors(system, rows) if system else None)
    sample = canonical_order(rows.states)[thinned(len(rows), _SILHOUETTE_ROWS)]
    silhouette = clustering.silhouette(points[sample], labels[sample])
    clarity = next(name for name, least in _CLARITIES.items() if silhouette >= least)
    groups = [_group(form, system, rows, members, labels == label) for label in np.unique(labels)]
    groups.sort(key=lambda group: (-group.size, str(group.typical)))
    return Grouping(
        method, groups, clarity if is_real(form.questions, rows.states, labels) else "none", silhouette, curve, flat
    )


def _points(form: Form, rows: Rows) -> Floats:
    """Vectors in which another answer to any question is 1 away, and an unasked one is NaN."""
    encoding = Encoding(form.questions, balanced=True)
    points = encoding.vectors(rows.states.clip(UNKNOWN)) / np.float32(math.sqrt(2))
    points[(rows.states == OPEN)[:, encoding.owners]] = np.nan
    return points


def _starts(points: Floats, members: list[Any], groups: int | None, starts: Sequence[int]) -> int | Floats:
    if not starts:
        if groups is None:
            raise Error("no_starts")
        return groups
    if missing := [row for row in starts if row not in members]:
        raise Error("bad_start", row=missing[0])
    return clustering.Points(points).at([members.index(row) for row in starts])


def _anchors(system: System, rows: Rows) -> Ints:
    """The category that a conclude rule surely gives each row, or FREE."""
    effects = system.rules.conclusions
    anchors, open_ = np.full(len(rows), FREE), np.ones(len(rows), bool)
    holds = system.situation(rows).truth.holds(effects)
    for effect, surely, possibly in zip(effects, *holds, strict=True):
        anchors[open_ & surely] = effect.target
        open_ &= ~possibly
    return anchors


def _group(form: Form, system: System | None, rows: Rows, members: list[Any], inside: Flags) -> Group:
    own = rows.take(inside)
    typical = typical_example(own, 0).rows
    conditions, covers, precision = telling_rule(form.questions, rows.states, inside)
    rule = described(form, Induced(0, tuple(conditions), 0)).conditions if not inside.all() else []
    answers = form.questions.answers_in(typical)
    return Group(
        len(own),
        list(compress(members, inside)),
        answers,
        rule,
        covers,
        precision,
        _match(system, own, typical) if system else None,
    )


def _match(system: System, own: Rows, typical: Rows) -> str | None:
    """The category that most of a group gets, unless the group is unlike that category's references."""
    decision = system.decide(typical)
    sample = own.take(canonical_order(own.states)[thinned(len(own), _MATCH_ROWS)])
    outcomes = [settling(system, sample.at(i)).outcome for i in range(len(sample))]
    outcome, settled = decision.leading(), len(outcomes) - outcomes.count(None)
    if len(outcome) != 1 or outcomes.count(outcome) < _MATCH * settled:
        return None
    is_unlike = not decision.situation.concluded.surely[0, 0] and _is_far(system, decision.situation, outcome)
    return None if is_unlike else system.categories[outcome[0]]


def _is_far(system: System, situation: Situation, outcome: Leaders) -> bool:
    """Whether the nearest reference differs in over a third of the answers, or by more than references typically
    differ from each other. One answer is never far, and neither is what the knowledge base's own cases show."""
    nearest, count = closest(system, situation, outcome), len(system.questions)
    if nearest is None:
        return False
    sample = system.landmarks.rows.typical(system.questions).states[thinned(len(system.landmarks), _COMPARED)]
    pairs = len(sample) * (len(sample) - 1)
    spread = differences(system.questions, sample[:, None], sample).sum() / pairs if pairs else np.inf
    return bool(nearest.distance > max(1.0, min(_FAR * count, spread), system.reach * count))
