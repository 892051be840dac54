"""The results that real answers in place of the don't-knows would give. Each choice of such answers is a *way*.

Many rows are searched at once, and none has a bearing on another. Guesses show which results can come about. Splitting
on one don't-know after another shows that the rest can't.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice

import numpy as np

from kbshell.model.awaiting import Awaiting
from kbshell.model.ground_rules import Effect
from kbshell.model.guessing import Guesses
from kbshell.model.plans import Plan, Split, Tried
from kbshell.model.questions import OPEN, UNKNOWN, Answer
from kbshell.model.rows import Flags, Ints, Rows
from kbshell.model.situation import Logic, Situation
from kbshell.model.truth import Bounds

CASES = 5000
"""A budget: the cases into which one row's don't-knows may be split. It covers every way to answer 11 yes/no ones."""
_GUESSES = 2
_GUESSES_AT_NUMBERS = 600
"""For each case; and for each row with an unknown number that rules do arithmetic on, which can't be split."""
_CELLS_AT_ONCE = 1 << 21
"""A budget of memory: cases times questions, rules and references."""
_CASES_A_STEP = 100
"""Looking at this many cases together takes about twice as long as looking at one."""
_NO_QUESTION = -1


@dataclass(frozen=True, eq=False)
class Prospects:
    """What answer sets could come to. `results` bounds those that some way gives, as in `Situation.results`, and no
    category that isn't `common` is among the results of every way. `situation` takes the don't-knows as they stand.

    The search took some `steps`, and `ran_out` for some rows. For a single row, `tried` is its record.
    """

    given: Rows
    situation: Situation
    unknown: Flags
    results: Bounds
    common: Flags
    ran_out: Flags
    tried: Tried | None = None
    steps: int = 0
    _opened: Situation | None = None

    @cached_property
    def opened(self) -> Situation:
        """With the don't-knows open, so that its bounds hold for every way."""
        if not self.unknown.any():
            return self.situation
        return self._opened or self.situation.logic.situation(self.given.opened(self.unknown), self.unknown)

    @property
    def conclusions_in_play(self) -> list[Effect]:
        """For a single row, the `conclude` rules that may be the first true one in some way."""
        return list(compress(self.situation.logic.rules.conclusions, self.opened.first_conclusion.possibly[0]))


@dataclass(frozen=True, eq=False)
class Ways:
    """One logic's search. Unless it `tries` don't-knows, they are taken as they stand."""

    logic: Logic
    tries: bool

    @cached_property
    def awaiting(self) -> Awaiting:
        return Awaiting(self.logic)

    @cached_property
    def guesses(self) -> Guesses:
        return Guesses(self.logic)

    @cached_property
    def rows_at_once(self) -> int:
        return max(1, _CELLS_AT_ONCE // sum(self.awaiting.questions.shape))

    @cached_property
    def _tested(self) -> Flags:
        return np.asarray(self.awaiting.questions.any(axis=0) & self.tries)

    def prospects(self, given: Rows, situation: Situation, worth: Ints, names_all: bool = False) -> Prospects:
        """`worth` is per row and result. Once one is found, those that are worth less are no longer sought. With
        rules only, the search ends when two ways disagree, unless it `names_all` results.

        A rule or reference that names a don't-know is obeyed, and then nothing is tried.
        """
        own, unknown = situation.results, (given.states == UNKNOWN) & self._tested
        ran_out = np.zeros(len(given), bool)
        if unknown.any():
            unknown &= ~situation.obeyed.surely
        if not len(some := np.flatnonzero(unknown.any(axis=1))):
            return Prospects(given, situation, unknown, own, own.possibly[:, :-1], ran_out)
        search = _Search(self, given.take(some), unknown[some], worth[some], names_all)
        search.run()
        surely, possibly, common = own.surely.copy(), own.possibly.copy(), own.possibly[:, :-1].copy()
        may_obey = situation.obeyed.possibly[some]
        surely[some] = search.found & (surely[some] | ~may_obey)
        possibly[some] = search.not_refuted | (possibly[some] & may_obey)
        common[some] = search.common | (common[some] & may_obey)
        ran_out[some] = search.ran_out
        tried, opened = (search.record(), search.start) if len(given) == 1 else (None, None)
        return Prospects(
            given, situation, unknown, Bounds(surely, possibly), common, ran_out, tried, search.steps, opened
        )


class _Search:
    """A *case* is a row with some of its don't-knows answered and the others open. Cases come in the order of their
    `owners`, which are positions among the rows."""

    def __init__(self, ways: Ways, given: Rows, unknown: Flags, worth: Ints, names_all: bool) -> None:
        self.ways, self.logic, self.given, self.unknown, self.worth = ways, ways.logic, given, unknown, worth
        self.found, self.not_refuted = np.zeros(worth.shape, bool), np.zeros(worth.shape, bool)
        self.common = ~self.found[:, :-1]
        self.ran_out, self._spent = np.zeros(len(given), bool), np.zeros(len(given), int)
        self._is_computed = np.isin(np.arange(unknown.shape[1]), list(self.logic.rules.computed))
        self._names_all, self.steps = names_all, 0
        self.start: Situation | None = None
        self._splits: list[list[int]] = []
        self._examples: list[dict[int, Answer]] = []

    def run(self) -> None:
        stack: list[tuple[Rows, Ints]] = [(self.given.opened(self.unknown), np.arange(len(self.given)))]
        while stack:
            cases, owners = stack.pop()
            if len(cases) > self.ways.rows_at_once and owners[0] != owners[-1]:
                earlier = owners <= (owners[0] + owners[-1]) // 2
                stack += [(cases.take(part), owners[part]) for part in (earlier, ~earlier)]
            elif len(cases):
                stack.append(self._step(cases, owners))
        self.ran_out &= (self._sought(np.arange(len(self.given))) & self.not_refuted).any(axis=1)

    def record(self) -> Tried:
        """For a single row, whose cases were all taken level by level."""
        plans: list[Plan] = []
        for questions in reversed(self._splits):
            below, sizes = iter(plans), self.ways.guesses.sizes
            plans = [None if q == _NO_QUESTION else Split(q, list(islice(below, sizes[q]))) for q in questions]
        return Tried(plans[0], self._examples)

    def _step(self, cases: Rows, owners: Ints) -> tuple[Rows, Ints]:
        """Learn what these cases show, and split those that could show more."""
        situation = self._examine(cases, owners)
        self.start = self.start or situation
        possibly = situation.results.possibly
        unfilled = (cases.states == OPEN) & self.unknown[owners] & ~situation.assumed.surely
        self._guess(cases, owners, situation, unfilled)
        sought = self._sought(owners) & possibly
        questions = np.full(len(cases), _NO_QUESTION)
        if sought.any():
            questions = self._questions(cases, situation, unfilled, sought)
            is_stuck = sought.any(axis=1) & (questions == _NO_QUESTION)
            self.ran_out[owners[is_stuck & (unfilled & self._is_computed).any(axis=1)]] = True
        sizes = np.where(questions == _NO_QUESTION, 0, self.ways.guesses.sizes[questions])
        np.add.at(self._spent, owners, sizes)
        is_over = (self._spent[owners] > CASES) & (sizes > 0)
        self.ran_out[owners[is_over]], sizes[is_over], questions[is_over] = True, 0, _NO_QUESTION
        _mark(self.not_refuted, owners, possibly & (sizes == 0)[:, None])
        if len(self.given) == 1:
            self._splits.append(questions.tolist())
        parents = np.repeat(np.arange(len(cases)), sizes)
        children = np.arange(len(parents))
        picks = children - (sizes.cumsum() - sizes)[parents]
        return self.ways.guesses.with_picks(cases.take(parents), children, questions[parents], picks), owners[parents]

    def _examine(self, cases: Rows, owners: Ints) -> Situation:
        situation = self.logic.situation(cases, self.unknown[owners])
        self.steps += 1 + len(cases) // _CASES_A_STEP
        surely, lacking = situation.results.surely, ~situation.results.possibly[:, :-1]
        if len(self.given) == 1:
            news = np.hstack([surely & ~self.found, lacking & self.common & self.logic.is_rules_only])
            for i in np.unique(news.argmax(axis=0)[news.any(axis=0)]).tolist():
                answers = cases.answers(self.logic.form.questions, i)
                self._examples.append({q: a for q, a in enumerate(answers) if self.unknown[0, q] and a is not None})
        _mark(self.found, owners, surely)
        if self.logic.is_rules_only:
            missed = ~self.common
            _mark(missed, owners, lacking)
            self.common = ~missed
        return situation

    def _sought(self, owners: Ints) -> Flags:
        found, worth = self.found[owners], self.worth[owners]
        is_unfinished = self._names_all or self.common[owners].any(axis=1, keepdims=True)
        return np.asarray(
            ~found & (worth >= np.where(found, worth, worth.min()).max(axis=1, keepdims=True)) & is_unfinished
        )

    def _guess(self, cases: Rows, owners: Ints, situation: Situation, unfilled: Flags) -> None:
        """At random, and then so as to fit a reference of each category that is still sought."""
        guesses, fitting, standing = self.ways.guesses, situation.fitting, situation.standing

        def sought() -> Flags:
            return np.asarray(self._sought(owners) & situation.results.possibly & unfilled.any(axis=1, keepdims=True))

        is_first = self._spent[owners] == 0
        at_numbers = is_first & (unfilled & self._is_computed).any(axis=1)
        for times, wanted in ((_GUESSES, True), (_GUESSES_AT_NUMBERS, at_numbers)):
            for some in self._parts(np.flatnonzero(sought().any(axis=1) & wanted), times):
                self._examine(guesses.at_random(cases.take(some), unfilled[some], times), owners[some].repeat(times))
        if fitting and standing and (wanted_categories := sought()).any():
            i, references = np.nonzero(standing.left.possibly & wanted_categories[:, fitting.categories])
            _, firsts = np.unique(owners[i] * fitting.count + fitting.categories[references], return_index=True)
            for part in self._parts(firsts, 1):
                some = i[part]
                self._examine(
                    guesses.fitting(cases.take(some), unfilled[some], fitting.fit, references[part]), owners[some]
                )

    def _parts(self, positions: Ints, times: int) -> list[Ints]:
        step = max(1, self.ways.rows_at_once // times)
        return [positions[at : at + step] for at in range(0, len(positions), step)]

    def _questions(self, cases: Rows, situation: Situation, unfilled: Flags, sought: Flags) -> Ints:
        """For each case, a don't-know of the undecided test that awaits the fewest. A test that also awaits a question
        which hasn't been asked is left until it has."""
        awaiting, splittable = self.ways.awaiting, unfilled & ~self._is_computed
        counts = awaiting.counts(splittable)
        usable = awaiting.undecided(situation, sought) & (counts > 0) & sought.any(axis=1, keepdims=True)
        if (unasked := (cases.states == OPEN) & ~unfilled & ~situation.assumed.surely).any():
            usable &= awaiting.counts(unasked) == 0
        tests = np.where(usable, counts, np.inf).argmin(axis=1)
        return np.where(usable.any(axis=1), (awaiting.questions[tests] & splittable).argmax(axis=1), _NO_QUESTION)


def _mark(marks: Flags, owners: Ints, flags: Flags) -> None:
    """Add each case's flags to its owner's."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    marks[owners[starts]] |= flags if len(starts) == len(owners) else np.logical_or.reduceat(flags, starts)
