"""Finding combinations of answers that a linear function misses."""

import math
from collections.abc import Sequence

import numpy as np

from kbshell.model.rows import Floats, Ints
from kbshell.model.scorecard import Term, softmax, terms_held

LONGEST = 4
"""The most answers in a term."""
# Budgets, which keep the search's matrices small on any table.
_ROWS = 4000
_SLOTS = 300
"""The most single answers that are combined."""
_CATEGORIES = 5
"""Terms are sought for this many categories, those with the most errors."""
_SHORTLIST = 100
"""How many terms get the full test."""
# Set by trial, as those in default.py were.
_RIDGE = 0.25
"""Added to each count, so that a combination seen once or twice is no evidence."""
_CONFIRMED = 8.0
"""The further evidence that a term needs on a second sample."""


def propose(
    states: Ints,
    inputs: Floats,
    scores: Floats,
    categories: Ints,
    known: Sequence[Term],
    most: int,
    needed: float,
    given: list[Term] | None = None,
) -> list[Term]:
    """Up to `most` new terms, each a pair of answers or a known term and one more answer.

    A term is judged by a score test: how much of the errors it explains that the present `inputs` can't.
    Only the `given` terms are judged, if any are.
    """
    if len(states) >= 2 * _ROWS and given is None:
        # With rows to spare, what one sample suggests must be borne out by another, and more strongly.
        one, other = (slice(start, None, math.ceil(len(states) / _ROWS)) for start in (0, 1))
        suggested = propose(states[one], inputs[one], scores[one], categories[one], known, 2 * most, needed)
        return propose(
            states[other], inputs[other], scores[other], categories[other], known, most, needed + _CONFIRMED, suggested
        )
    if given == []:
        return []
    chances = _chances(scores, categories)
    errors = np.eye(chances.shape[1])[categories] - chances
    singles = _telling_answers(states, categories, errors)
    stems = singles + [term for term in known if len(term) < LONGEST]
    held = terms_held(stems, states).astype(np.float32)
    inputs = np.column_stack(
        [inputs[:, np.argsort(-inputs.var(axis=0), kind="stable")[: 2 * _SLOTS]], np.ones(len(states))]
    )
    found: list[tuple[float, Term]] = []
    for c in np.argsort(-(errors**2).sum(axis=0), kind="stable")[: 1 if errors.shape[1] == 2 else _CATEGORIES]:
        weight = chances[:, c] * (1 - chances[:, c])
        inverse = np.linalg.inv(inputs.T @ (inputs * weight[:, None]) + np.eye(inputs.shape[1]))
        residual = errors[:, c] - weight * (inputs @ (inverse @ (inputs.T @ errors[:, c])))
        shortlist = given or _shortlist(stems, held, len(singles), residual, weight, set(known))
        if not shortlist:
            continue
        columns = terms_held(shortlist, states).astype(float)
        overlap = inputs.T @ (columns * weight[:, None])
        novelty = (
            columns.T @ (columns * weight[:, None]) - overlap.T @ inverse @ overlap + _RIDGE * np.eye(len(shortlist))
        )
        pull = columns.T @ residual
        for _ in range(most):
            evidence = pull**2 / novelty.diagonal().clip(_RIDGE)
            best = int(evidence.argmax())
            if evidence[best] < needed:
                break
            found.append((-evidence[best], shortlist[best]))
            share = novelty[best] / novelty[best, best]
            pull, novelty = pull - share * pull[best], novelty - np.outer(share, novelty[best])
    return list(dict.fromkeys(term for _, term in sorted(found)))[:most]


def _chances(scores: Floats, categories: Ints) -> Floats:
    """Scores as probabilities, at the sharpness that fits the true categories best."""
    behind = scores - scores.max(axis=1, keepdims=True)
    behind /= -np.median(np.sort(behind, axis=1)[:, -2]) or 1.0
    fits = (softmax(behind * sharpness) for sharpness in (0.7, 1.4, 2.8, 4.2, 5.6, 8.4))
    best: Floats = max(fits, key=lambda fit: float(np.log(fit[np.arange(len(fit)), categories] + 1e-9).sum()))
    return best


def _telling_answers(states: Ints, categories: Ints, errors: Floats) -> list[Term]:
    """The answers that vary; if they are too many, those that say most about the categories."""
    singles: list[Term] = [
        ((q, s),) for q, column in enumerate(states.T) for s in np.unique(column).tolist() if np.ptp(column)
    ]
    if len(singles) <= _SLOTS:
        return singles
    held = terms_held(singles, states).astype(np.float32)
    held -= held.mean(axis=0)
    link = np.abs(held.T @ np.eye(errors.shape[1], dtype=np.float32)[categories]).sum(axis=1)
    return [singles[i] for i in np.sort(np.argsort(-link, kind="stable")[:_SLOTS])]


def _shortlist(
    stems: list[Term], held: Floats, singles: int, residual: Floats, weight: Floats, known: set[Term]
) -> list[Term]:
    """The best of all stems with one more answer, by a test on their two-by-two table alone."""
    answers, weight = held[:, :singles], weight.astype(np.float32)
    pull = held.T @ (answers * residual.astype(np.float32)[:, None])
    both, stem = held.T @ (answers * weight[:, None]), (weight @ held)[:, None]
    answer = stem[:singles].T
    cells = (both, stem - both, answer - both, weight.sum() - stem - answer + both)
    evidence = pull**2 / (1 / sum(1 / (cell.clip(0) + _RIDGE) for cell in cells) + _RIDGE)
    found: dict[Term, None] = {}
    for flat in np.argsort(-evidence, axis=None, kind="stable")[: 4 * _SHORTLIST].tolist():
        start, extra = stems[flat // singles], stems[flat % singles]
        if extra[0][0] not in dict(start) and (term := tuple(sorted(start + extra))) not in known:
            found[term] = None
    return list(found)[:_SHORTLIST]
