"""The interpreter against SWI-Prolog's own well-founded semantics, in a separate swipl."""

import random
import subprocess

import pytest
from support import DK, possible_answers, random_body, random_form

from kbshell.consulting.edition import Edition
from kbshell.model.descriptions import References
from kbshell.model.rows import Examples
from kbshell.model.system import System
from kbshell.prolog.compiling import compile_rules

ORACLE = """
:- dynamic given/2, rule/2.
:- table holds/1.
holds((A, B)) :- A = value(Q, V), !, ( given(Q, dk) -> undefined ; given(Q, V), call(B) ).
holds((A, B)) :- holds(A), holds(B).
holds((A ; B)) :- holds(A) ; holds(B).
holds(\\+ A) :- tnot(holds(A)).
holds(at_least(2, [A, B, C])) :- holds(((A, B) ; (A, C) ; (B, C))).
holds(yes(Q)) :- holds(answer(Q, yes)).
holds(no(Q)) :- holds(answer(Q, no)).
holds(answer(Q, A)) :- given(Q, dk) -> undefined ; given(Q, A).
holds(dont_know(Q)) :- given(Q, dk).
holds(Finding) :- rule(Finding, Body), holds(Body).

show(Answers) :-
    abolish_all_tables, retractall(given(_, _)), maplist(assertz, Answers),
    forall(member(F, [f0, f1, f2, f3]),
           ( call_delays(holds(F), D) -> ( D == true -> writeln(true) ; writeln(unknown) ) ; writeln(false) )).
"""


@pytest.mark.parametrize("seed", range(25))
def test_truth_values_agree_with_tabling(seed, tmp_path):
    rng = random.Random(seed)
    form = random_form(rng)
    clauses = [
        (f"f{i}", random_body(rng, form.questions, [f"f{j}" for j in range(i)], 3)) for i in range(4) for _ in range(2)
    ]
    rules = compile_rules("".join(f"{head} :- {body}.\n" for head, body in clauses), form)
    kb = Edition(System(form, None, rules, References.none(form.questions), Examples.none(form.questions)), "random")
    sets = [[rng.choice(possible_answers(question)) for question in form.questions] for _ in range(12)]
    facts = (
        ", ".join(f"given(q{q}, {'dk' if answer == DK else answer})" for q, answer in enumerate(answers))
        for answers in sets
    )
    program = tmp_path / "oracle.pl"
    program.write_text(
        ORACLE + "".join(f"rule({h}, {b}).\n" for h, b in clauses) + "".join(f":- show([{f}]).\n" for f in facts)
    )
    expected = subprocess.run(
        ["swipl", "-g", "halt", program], capture_output=True, text=True, check=True
    ).stdout.split()
    verdicts = [kb.classify(answers) for answers in sets]
    assert [verdict.how(f"f{i}")[0].truth for verdict in verdicts for i in range(4)] == expected
    assert [f"f{i}" in verdict.findings for verdict in verdicts for i in range(4)] == [
        value == "true" for value in expected
    ]
