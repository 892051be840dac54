"""Random descriptions, with overlaps, priorities, premises and rules, against a direct reading of them."""

import itertools
import json
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import DK, consult, possible_answers, random_form, random_rules, standard, without, write_table

import kbshell
from kbshell.model.conditions import IsDontKnow
from kbshell.model.rows import Rows
from kbshell.presentation.wording.verdict_words import headline, verdict_document

NUMBERS = {
    "<2": lambda n: n < 2,
    "<=2": lambda n: n <= 2,
    ">2": lambda n: n > 2,
    ">=3": lambda n: n >= 3,
    "2..3": lambda n: 2 <= n <= 3,
    "(2..3)": lambda n: 2 < n < 3,
    "<2 | >3": lambda n: n < 2 or n > 3,
}


@dataclass(frozen=True)
class Said:
    text: str
    answers: frozenset = frozenset()
    needed: bool = False
    firm: bool = False


@dataclass(frozen=True)
class Read:
    """What rules and references make of answers as they stand. Only `unshaken` categories can be second faults."""

    categories: set
    decided: bool = False
    obeyed: bool = False
    unshaken: frozenset = frozenset()


def real(question):
    return frozenset(possible_answers(question)[:-1])


def random_answers(rng, question):
    if question.kind == "number":
        text = rng.choice(list(NUMBERS))
        return text, frozenset(filter(NUMBERS[text], real(question)))
    chosen = rng.sample(question.options, rng.randint(1, len(question.options) - 1))
    return rng.choice([" | ", " or ", "; "]).join(chosen), frozenset(chosen)


def random_cell(rng, question):
    if (roll := rng.random()) < 0.4:
        return Said(rng.choice(["", "", "any", "-"]))
    if roll < 0.44:
        return Said("?", frozenset([DK]), needed=True)
    text, answers = random_answers(rng, question)
    word = rng.choice(["", "", "", "not", "usually", "always", "never", "sometimes", "rarely"])
    answers = real(question) - answers if word in ("not", "never") else answers
    return Said(f"{word} {text}".strip(), answers, word not in ("sometimes", "rarely"), word in ("always", "never"))


class Described:
    """A random knowledge base, and the verdicts that its documentation promises."""

    def __init__(self, seed):
        rng = random.Random(seed)
        form = random_form(rng)
        self.questions, self.categories, self.strict = list(form.questions), list(form.categories), seed % 3 == 0
        self.ids = [question.id for question in self.questions]
        self.normal = {
            q: random_answers(rng, each)
            for q, each in enumerate(self.questions)
            if seed % 4 == 1 and rng.random() < 0.7
        }
        self.premise = {
            q: (p := rng.randrange(q), *random_answers(rng, self.questions[p]))
            for q in range(1, len(self.questions))
            if seed % 5 < 2 and rng.random() < 0.6
        }
        self.rules = random_rules(rng, form) if seed % 2 == 0 else ""
        for attempt in itertools.count():
            self.rows = [
                (
                    [random_cell(rng, q) for q in self.questions],
                    rng.choice(self.categories),
                    rng.choice([1, 2, 9] if seed % 7 < 3 else [9]),
                )
                for _ in range(rng.randint(2, 6))
            ]
            self.folder = self.write(Path(f"kb{seed}-{attempt}"))
            try:
                self.kb = kbshell.load(self.folder)
                break
            except kbshell.FileError as error:
                assert error.kind in ("contradiction", "all_blank", "all_unknown")
        self.sets = list(itertools.product(*map(possible_answers, self.questions)))

    def write(self, folder):
        folder.mkdir()
        text = f"format = 2\nstrict = {json.dumps(self.strict)}\ncategories = {json.dumps(self.categories)}\n"
        for q, question in enumerate(self.questions):
            text += f'[[questions]]\nid = "{question.id}"\ntext = "{question.text}"\nkind = "{question.kind}"\n'
            text += f"options = {json.dumps(question.choices)}\n" * bool(question.choices)
            text += f'normal = "{self.normal[q][0]}"\n' if q in self.normal else ""
            text += 'ask_if = {{ q{} = "{}" }}\n'.format(*self.premise[q]) if q in self.premise else ""
        (folder / "kb.toml").write_text(text)
        (folder / "rules.pl").write_text(self.rules)
        rows = [
            [*(cell.text for cell in cells), category, "" if rank == 9 else rank] for cells, category, rank in self.rows
        ]
        write_table(folder / "references.csv", [[*self.ids, "category", "priority"], *rows])
        return folder

    def accepted(self, cells):
        """Per question, the answers that fit. Needing an answer implies its premise, where that isn't stated."""
        sets = [cell.answers if cell.needed else real(q) | {DK} for cell, q in zip(cells, self.questions, strict=True)]
        wanted = {q for q, cell in enumerate(cells) if cell.needed and cell.answers != {DK}}
        for q in sorted(self.premise, reverse=True):
            p, _, letting = self.premise[q]
            if q in wanted and not cells[p].needed:
                sets[p] &= letting | {DK}
                wanted.add(p)
        return sets

    def applying(self, answers):
        found = {}
        for q, answer in enumerate(answers):
            p, _, letting = self.premise.get(q, (None, "", ()))
            if p is None or (p in found and found[p] in (*letting, DK)):
                found[q] = answer
        return found

    def by_references(self, counted, allowed):
        rows = [
            (self.accepted(cells), cells, category, rank) for cells, category, rank in self.rows if category in allowed
        ]

        def fits(row):
            return all(answer in row[0][q] for q, answer in counted.items())

        def survives(row):
            firm = [q for q in counted if self.strict or row[1][q].firm]
            return all(counted[q] == DK or counted[q] in row[0][q] for q in firm)

        def could_fit(row):
            return all(answer == DK or answer in row[0][q] for q, answer in counted.items())

        def beats(one, other):
            inside = all(mine <= theirs for mine, theirs in zip(one[0], other[0], strict=True)) and one[0] != other[0]
            return one[3] < other[3] or (one[3] == other[3] and inside)

        if fitting := list(filter(fits, rows)):
            left = [row for row in fitting if not any(beats(winner, row) for winner in fitting)]
            obeyed = any(row[1][q].answers == {DK} for row in left for q in counted)
            unshaken = [row for row in left if not any(could_fit(other) and beats(other, row) for other in rows)]
            return Read({row[2] for row in left}, True, obeyed, {row[2] for row in unshaken})
        if self.strict or not self.departs(counted):
            return Read(set())
        return Read({row[2] for row in filter(survives, rows)} | (allowed - {row[1] for row in self.rows}))

    def departs(self, counted):
        return not self.normal or any(counted.get(q, DK) not in (*own, DK) for q, (_, own) in self.normal.items())

    def read(self, answers, given):
        """Of real `answers` in place of the don't-knows that were `given`. Which rules fire is taken from the
        engine."""
        system = self.kb.system
        situation = system.ways.logic.situation(
            system.row(answers), system.row(given).states == 0 if answers != given else None
        )
        fired = [effect for effect in system.rules.deciding if situation.truth.surely(effect)]
        assumed = {effect.target: standard(effect.value) for effect in fired if effect.kind == "assume"}
        counted = self.applying([assumed.get(q, answer) for q, answer in enumerate(answers)])
        if situation.clash.surely[0]:
            return Read(set()), {}
        for effect in (effect for effect in fired if effect.kind == "conclude"):
            tests = (system.rules.nodes[n] for n in system.rules.beneath(effect.node))
            obeyed = any(isinstance(test, IsDontKnow) and counted.get(test.question, DK) == DK for test in tests)
            return Read({self.categories[effect.target]}, True, obeyed), counted
        excluded = {self.categories[effect.target] for effect in fired if effect.kind == "exclude"}
        return self.by_references(counted, set(self.categories) - excluded), counted

    def within_reach_of_rules(self, answers):
        """The categories that a rule which don't-knows leave unknown could keep from being second faults."""
        system, row = self.kb.system, self.kb.system.row(answers)
        opened = system.ways.logic.situation(row.opened(row.states == 0), row.states == 0)
        sure = opened.allowed.surely & ~opened.concluded.possibly
        return set(itertools.compress(self.categories, ~sure[0]))

    def expected(self, answers):
        """The leaders, those that fit too, and those that are possible. The scores are taken from the engine."""
        verdict, (own, counted) = self.kb.classify(answers), self.read(answers, answers)
        assumed = {each.question for each in verdict.assumed}
        if not any(answer != DK and self.ids[q] not in assumed for q, answer in counted.items()):
            return [], [], []
        choices = (real(q) if answer == DK else [answer] for q, answer in zip(self.questions, answers, strict=True))
        ways = [own] if own.obeyed else [self.read(way, answers)[0] for way in itertools.product(*choices)]
        all_decided, left = all(way.decided for way in ways), set().union(*(way.categories for way in ways))
        if not all_decided and not self.departs(counted):
            return [], [], []
        best = max((verdict.scores.get(name, 0) for name in left), default=0)
        leaders = [name for name in self.categories if name in left and verdict.scores.get(name, 0) == best]
        also = own.unshaken - {*leaders} - (set() if own.obeyed else self.within_reach_of_rules(answers))
        also = sorted(also, key=self.categories.index) if leaders else []
        is_open = self.strict or (all_decided and verdict.hinges_on and not own.obeyed and left - {*leaders, *also})
        return (
            leaders,
            also * (not self.strict),
            sorted(left, key=self.categories.index) if is_open and len(left) > 1 else [],
        )

    def outcomes(self):
        decision = self.kb.system.decide(Rows.of(self.kb.questions, self.sets))
        return {answers: [self.categories[c] for c in decision.leading(i)] for i, answers in enumerate(self.sets)}


def reachable(outcomes, ids, given):
    fixed = [(ids.index(id), standard(answer)) for id, answer in given.items()]
    return {tuple(leaders) for answers, leaders in outcomes.items() if all(answers[q] == answer for q, answer in fixed)}


def samples(seed, count):
    described = Described(seed)
    outcomes = described.outcomes()
    for answers in random.Random(seed).choices(described.sets, k=count):
        yield described, outcomes, dict(zip(described.ids, answers, strict=True)), tuple(outcomes[answers])


@pytest.mark.parametrize("seed", range(120))
def test_the_verdict_is_that_of_a_direct_reading(seed):
    described = Described(seed)
    for answers in random.Random(seed).sample(described.sets, min(40, len(described.sets))):
        verdict = described.kb.classify(answers)
        assert (verdict.outcome.leaders, verdict.also, verdict.possible) == described.expected(answers), answers
        assert not (verdict.tied and described.strict)


@pytest.mark.parametrize("seed", range(120, 200))
def test_prolog_proves_a_reason_that_forces_the_outcome_and_has_no_spare_answer(seed):
    for described, outcomes, answers, outcome in samples(seed, 6):
        why = described.kb.classify(answers).why()
        assert reachable(outcomes, described.ids, why.answers) == {outcome}
        assert why.minimal
        assert all(reachable(outcomes, described.ids, without(why.answers, id)) != {outcome} for id in why.answers)


@pytest.mark.parametrize("seed", [*range(200, 270), 4052])
def test_stopping_early_changes_neither_the_verdict_nor_what_fits_too(seed):
    for described, outcomes, answers, outcome in samples(seed, 6):
        consultation, whole = consult(described.kb.consult(), answers), described.kb.classify(answers)
        verdict = consultation.verdict()
        assert reachable(outcomes, described.ids, verdict.answers) == {outcome} == {tuple(verdict.outcome.leaders)}
        assert (verdict.also, set(verdict.advice)) == (whole.also, set(whole.advice))
        assert not set(verdict.answers) & set(whole.not_applicable)
        consultation.save("saved.json")
        described.folder.rename("away")
        assert kbshell.resume("saved.json").verdict().summary() == consultation.published().verdict().summary()
        Path("away").rename(described.folder)


@pytest.mark.parametrize("seed", range(270, 340))
def test_every_dont_know_that_matters_is_named(seed):
    for described, outcomes, answers, outcome in samples(seed, 12):
        unknown = {id for id, answer in answers.items() if answer == DK}
        verdict = described.kb.classify(answers)
        named = set(verdict.hinges_on)
        assert reachable(outcomes, described.ids, without(answers, *unknown - named - set(verdict.not_applicable))) == {
            outcome
        }
        assert not named & set(verdict.not_applicable)
        if len(unknown) < len(answers):
            assert bool(named) == (reachable(outcomes, described.ids, without(answers, *unknown)) != {outcome})


@pytest.mark.parametrize("seed", range(340, 410))
def test_why_not_finds_the_fewest_changes(seed):
    for described, outcomes, answers, _ in samples(seed, 4):
        for category in described.categories:
            found = described.kb.classify(answers).why_not(category)
            costs = [
                sum(new != old for new, old in zip(other, answers.values(), strict=True))
                for other, leaders in outcomes.items()
                if leaders == [category]
            ]
            assert found.proved
            assert (found.reachable, len(found.changes)) == (bool(costs), min(costs, default=0))
            assert not costs or described.kb.classify(answers | found.changes).category == category


@pytest.mark.parametrize("seed", range(600, 690))
def test_key_answers_alone_give_the_result_and_what_they_rule_out_is_ruled_out(seed):
    for described, _, answers, _ in samples(seed, 6):
        verdict = described.kb.classify(answers)
        why = verdict.why()
        if why.leaders:
            assert described.kb.classify(dict.fromkeys(answers, DK) | why.key).outcome == verdict.outcome
        said = (remark for sign in (*why.signs, *why.against) for remark in sign.remarks)
        assert (
            not {remark.category for remark in said if remark.kind == "rules out"} & set(why.leaders) or verdict.ruled
        )
        assert verdict_document(verdict, in_full=True)[0].text == headline(verdict)


@pytest.mark.parametrize("seed", range(411, 591, 3))
def test_check_finds_a_gap_only_where_there_is_one(seed):
    described = Described(seed)
    outcomes = {answers: leaders for answers, leaders in described.outcomes().items() if DK not in answers}
    gaps = [problem.example for problem in kbshell.check(described.folder).warnings if problem.kind == "gap"]
    assert all(reachable(outcomes, described.ids, gap) == {()} for gap in gaps)
    if not described.normal and not described.rules:
        assert bool(gaps) == ([] in outcomes.values())


@pytest.mark.parametrize("seed", range(601, 721, 2))
def test_check_names_just_the_references_that_never_decide(seed):
    described = Described(seed)
    rows = [(described.accepted(cells), rank) for cells, _, rank in described.rows]

    def decides(accepted, rank):
        own = [answers - {DK} or answers for answers in accepted]
        earlier = [
            other
            for other, place in rows
            if place < rank
            or (place == rank and other != accepted and all(map(frozenset.issubset, other, accepted, strict=True)))
        ]
        fitting = map(described.applying, itertools.product(*own))
        return any(not any(all(a in other[q] for q, a in counted.items()) for other in earlier) for counted in fitting)

    check = kbshell.check(described.folder)
    named = {
        problem.rows[0] for problem in check.errors + check.warnings if problem.kind in ("never decides", "outranked")
    }
    idle = {row for row, reference in enumerate(rows, 2) if not decides(*reference)}
    is_plain = [all(len(cell.answers) == 1 and " " not in cell.text for cell in cells) for cells, *_ in described.rows]
    assert {row for row in named if not is_plain[row - 2]} == {row for row in idle if not is_plain[row - 2]}
