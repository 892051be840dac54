"""What to improve first: the fewest favourable changes that reach a better grade, and what is weakest beyond them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from kbshell.errors import Error
from kbshell.explaining.through_parts import moved_parts, proved_outcome
from kbshell.model.hierarchy import Hierarchy
from kbshell.model.questions import Answer
from kbshell.model.ranges import Range
from kbshell.reasoning.favour import all_further, further, leans, without_fixed, worst_first
from kbshell.reasoning.real_changes import fewest_changes
from kbshell.reasoning.stages import Stage

_MOST_WEAK = 5


@dataclass(frozen=True)
class Remedy:
    """An answer to improve, from the `given` one, if it was asked. `wanted` is a cell with all the answers that do as
    well as `answer`, such as >=5. The given one `is_worst` if no answer is less favourable."""

    question: str
    given: Answer | None
    answer: Answer
    wanted: str
    advice: str
    is_worst: bool


@dataclass(frozen=True)
class Improvement:
    """The `changes` reach the better `grade`, as Prolog has proved, and `steps` tell more of each. If `fewest`, it is
    proved too that no fewer would do. With no `grade`, the verdict `is_best` already, or no favourable changes were
    found, and if `fewest`, there are none. The unfavourable answers that are `fixed` may then be why.

    Where unasked questions bear on the new grade, they are `assumed` to have their worst answers. `parts` has the new
    grade of each part that moves. Where the whole has no grade, the plan is for its weakest part, whose id is `of`.
    """

    grade: str | None
    changes: dict[str, Answer] = field(default_factory=dict)
    steps: list[Remedy] = field(default_factory=list)
    weakest: list[Remedy] = field(default_factory=list)
    fewest: bool = True
    is_best: bool = False
    fixed: dict[str, Answer] = field(default_factory=dict)
    assumed: dict[str, Answer] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    of: str = ""

    def in_whole(self, hierarchy: Hierarchy, part: str) -> Improvement:
        """A part's own plan, under the names that the whole has for things."""
        ids = hierarchy.ids_of(part)

        def renamed(answers: dict[str, Answer]) -> dict[str, Answer]:
            return {ids[id]: answer for id, answer in answers.items()}

        def moved(remedies: list[Remedy]) -> list[Remedy]:
            return [replace(each, question=ids[each.question]) for each in remedies]

        return replace(
            self,
            changes=renamed(self.changes),
            steps=moved(self.steps),
            weakest=moved(self.weakest),
            fixed=renamed(self.fixed),
            assumed=renamed(self.assumed),
            parts={},
            of=f"{part}.{self.of}" if self.of else part,
        )


def improvement(stage: Stage) -> Improvement:
    """Of a settled stage."""
    hierarchy, leaders = stage.hierarchy, stage.settled
    if hierarchy.system.only_shows_parts and (graded := [id for id, part in stage.parts.items() if can_improve(part)]):
        weakest = min(graded, key=lambda id: _height(stage.parts[id]))
        return improvement(stage.parts[weakest]).in_whole(hierarchy, weakest)
    if (scale := hierarchy.system.scale) is None:
        raise Error("no_scale")
    if not leaders:
        raise Error("no_grade_to_improve")
    unasked = {q: worst_first(hierarchy, q)[0] for q, answer in enumerate(stage.answers) if answer is None}
    filled = stage.changed(unasked).answers
    better = all_further(hierarchy, filled, 1)
    targets = max(map(scale.above, leaders), key=len)
    domains = without_fixed(hierarchy, better)
    changes, fewest = fewest_changes(hierarchy, filled, targets, domains) if targets else (None, True)
    weak = [q for q in _weakest_first(stage) if better[q] and leans(hierarchy, q)]
    rest = [q for q in weak if not hierarchy.is_fixed(q) and q not in (changes or {})][:_MOST_WEAK]
    plan = Improvement(
        None, weakest=[_remedy(stage, q, better[q][-1]) for q in rest], fewest=fewest, is_best=not targets
    )
    if changes is None:
        return replace(plan, fixed=_by_id(stage, {q: filled[q] for q in weak if hierarchy.is_fixed(q) and targets}))
    assumed = {q: answer for q, answer in unasked.items() if q not in changes}
    after, unassuming = stage.changed(assumed | changes), stage.changed(changes)
    if unassuming.settled == after.settled:
        after, assumed = unassuming, {}
    [grade] = proved_outcome(after)
    return replace(
        plan,
        grade=hierarchy.system.categories[grade],
        changes=_by_id(stage, changes),
        steps=[_remedy(stage, q, answer) for q, answer in changes.items()],
        assumed=_by_id(stage, assumed),
        parts={id: grade for id, grade in moved_parts(stage, after).items() if grade},
    )


def can_improve(stage: Stage) -> bool:
    """Whether it is settled on a grade or, if it only shows its parts, one of them is."""
    if stage.hierarchy.system.only_shows_parts:
        return stage.settled is not None and any(map(can_improve, stage.parts.values()))
    return bool(stage.hierarchy.system.scale and stage.settled)


def _by_id(stage: Stage, answers: Mapping[int, Answer | None]) -> dict[str, Answer]:
    return {stage.hierarchy.questions[q].id: answer for q, answer in answers.items() if answer is not None}


def _remedy(stage: Stage, q: int, answer: Answer) -> Remedy:
    hierarchy, question = stage.hierarchy, stage.hierarchy.questions[q]
    wanted = question.write(answer)
    if question.takes_numbers and not any(use.q in use.system.rules.computed for use in hierarchy.uses[q]):
        question = question if hierarchy.parts else question.with_ends(hierarchy.system.edges(q))
        band = question.band(question.state(answer))
        ways = {use.system.scale.directions[use.q] if use.system.scale else 0 for use in hierarchy.uses[q]}
        opened = Range(None if ways == {-1} else band.low, None if ways == {1} else band.high)
        wanted = (opened if any(opened) else band).written(question.decimal)
    given = stage.answers[q]
    is_worst = given is not None and not further(hierarchy, q, given, -1)
    return Remedy(question.id, given, answer, wanted, question.advice, is_worst)


def _height(stage: Stage) -> float:
    """From 0 for the worst grade to 1 for the best. Without a grade, it is that of the lowest part, or else 1."""
    scale, leaders = stage.hierarchy.system.scale, stage.position.leading
    if scale and leaders:
        return float(scale.levels.take(leaders).min() / (scale.count - 1))
    return min(map(_height, stage.parts.values()), default=1.0)


def _weakest_first(stage: Stage) -> list[int]:
    """The real answers that count, by how far each is from its best, and from the lowest part up."""
    return list(dict.fromkeys(q for _, q in sorted(_weaknesses(stage))))


def _weaknesses(stage: Stage) -> Iterator[tuple[tuple[float, ...], int]]:
    hierarchy, system, situation = stage.hierarchy, stage.hierarchy.system, stage.position.situation
    if scale := system.scale:
        card = system.scorecard and system.scorecard.leads(scale.best, [scale.worst])
        for q, place in hierarchy.own.items():
            if situation.rows.real[0, q] and not situation.assumed.surely[0, q]:
                state, leanings = situation.rows.states[0, q], np.nan_to_num(system.leanings.by_state[q])
                points = card.points_by_state(q)[:, 0] if card else leanings
                # An unfavourable answer comes before one that is only short of the best.
                yield (leanings[state] > 0, _height(stage), points[state] - points[1:].max()), place
    for id, part in stage.parts.items():
        yield from ((weakness, hierarchy.places[id][q]) for weakness, q in _weaknesses(part))
