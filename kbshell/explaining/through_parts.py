"""Why not and what if, for a whole: they speak of real answers, and not of its parts' grades."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kbshell.explaining.alternatives import WhyNot
from kbshell.explaining.explanation import prove
from kbshell.explaining.what_if import Changes, WhatIf, could_be
from kbshell.model.outcome import Leaders
from kbshell.model.questions import Answer
from kbshell.model.rows import Rows
from kbshell.reasoning.favour import all_further, gain, without_fixed, worst_first
from kbshell.reasoning.forcing import Claim
from kbshell.reasoning.openness import commonest_others
from kbshell.reasoning.real_changes import fewest_changes
from kbshell.reasoning.stages import Stage

_SAMPLE = 200


def proved_outcome(stage: Stage) -> Leaders:
    """Of a settled stage. Prolog proves its verdict from its parts' grades, and each of those in the same way."""
    for part in stage.parts.values():
        proved_outcome(part)
    system, leaders = stage.hierarchy.system, stage.position.leading
    if leaders:
        prove(system, stage.own_answers, leaders, Claim(system, leaders).test(stage.position.row).plans)
    return leaders


def moved_parts(before: Stage, after: Stage) -> dict[str, str | None]:
    """The likeliest new grade of each part whose result differs, or None where it has no single one."""
    return {
        id: part.hierarchy.form.outcome(part.position.leading).category
        for id, part in after.parts.items()
        if id not in before.parts or part.position.leading != before.parts[id].position.leading
    }


def with_real_route(why_not: WhyNot, stage: Stage, target: int) -> WhyNot:
    """`why_not` is as the system sees it, with its parts' grades for answers."""
    hierarchy, scale, leaders = stage.hierarchy, stage.hierarchy.system.scale, stage.position.leading
    way = -1 if scale and leaders and scale.levels[target] < scale.levels[leaders[0]] else 1
    unasked = {q: worst_first(hierarchy, q)[::way][-1] for q, answer in enumerate(stage.answers) if answer is None}
    filled = stage.changed(unasked).answers
    changes, proved = shortest = fewest_changes(hierarchy, filled, [target], hierarchy.domains)
    is_quirk = False
    if changes and scale and leaders:
        in_step = all_further(hierarchy, filled, way)
        changeable = without_fixed(hierarchy, in_step)
        attempts = (changeable, in_step) if changeable != in_step else (in_step,)
        sensible = next(
            filter(None, (fewest_changes(hierarchy, filled, [target], each).changes for each in attempts)), None
        )
        is_quirk = sensible is None
        if sensible is not None:
            changes, proved = sensible, shortest.proved and len(sensible) <= len(changes)
    grades = {id: answer for id, answer in why_not.against.items() if id in hierarchy.parts}
    against = {id: answer for id, answer in why_not.against.items() if id not in grades}
    if changes is None:
        return replace(why_not, against=against, parts=grades, reachable=False, changes={}, proved=proved, quirk=False)
    after = stage.changed(unasked | changes)
    for q in unasked:
        if (fewer := after.changed({q: None})).settled == (target,):
            after = fewer
    proved_outcome(after)
    given, new = (hierarchy.questions.by_id(each.answers) for each in (stage, after))
    different = {id: answer for id, answer in new.items() if answer != given.get(id)}
    against |= {id: given[id] for id in different if id in given}
    return replace(
        why_not, against=against, parts=grades, changes=different, proved=proved and not unasked, quirk=is_quirk
    )


def what_if(stage: Stage, q: int, answer: Answer) -> WhatIf:
    hierarchy, after = stage.hierarchy, stage.changed({q: answer})
    outcome, moved = hierarchy.form.outcome(after.settled or ()), moved_parts(stage, after)
    found = WhatIf(**vars(outcome), question=hierarchy.questions[q].id, answer=answer, parts=moved)
    if after.settled is None:
        needed = after.next_question("settled")
        depends_on = None if needed is None else hierarchy.questions[needed].id
        return replace(found, depends_on=depends_on, proved=False, could_be=could_be(after.position))
    scale, given, before = hierarchy.system.scale, stage.answers[q], stage.position.leading
    if not (scale and before and after.settled and given is not None):
        return found
    return replace(found, quirk=scale.rise(before, after.settled) * gain(hierarchy, q, given, answer) < 0)


def what_ifs(stage: Stage) -> Iterator[WhatIf]:
    """Where the whole has no grade, those that alter a part's."""
    hierarchy, outcome = stage.hierarchy, stage.hierarchy.form.outcome(stage.position.leading)
    for q in sorted(_unsettling(stage)):
        for answer in (answer for answer in hierarchy.domains[q] if answer != stage.answers[q]):
            found = what_if(stage, q, answer)
            if found.parts if hierarchy.system.only_shows_parts else found.could_be or found.leaders != outcome.leaders:
                yield found


def _unsettling(stage: Stage) -> set[int]:
    """The real questions to which another answer may alter the result of some system."""
    hierarchy = stage.hierarchy
    if not hierarchy.parts:
        changes = Changes(hierarchy.system, stage.answers, stage.position.leading).unsettling(hierarchy.own)
        return {hierarchy.questions.positions[change.question] for change in changes}
    in_parts = (hierarchy.places[id][q] for id, part in stage.parts.items() for q in _unsettling(part))
    return {*in_parts, *(q for q in hierarchy.own.values() if stage.answers[q] is not None)}


def other_results_of_whole(stage: Stage) -> list[int]:
    """By the worst and the best real answers in place of the don't-knows and the unasked, and a sample of others."""
    hierarchy, random = stage.hierarchy, np.random.default_rng(0)
    rows = Rows.of(hierarchy.questions, [stage.answers]).take(np.zeros(_SAMPLE, np.intp))
    for q in np.flatnonzero(~rows.real[0]).tolist():
        options = worst_first(hierarchy, q)
        picks = np.array([0, len(options) - 1, *random.integers(len(options), size=_SAMPLE - 2)])
        for pick, answer in enumerate(options):
            rows.put(picks == pick, q, hierarchy.questions[q], answer)
    return commonest_others(hierarchy.decide(rows).decision, stage.position.leading)
