from pathlib import Path

import pytest
from support import DK, consult, ruled

import kbshell
from kbshell.prolog.proofs import justify

BASE = {"a": "yes", "b": "no", "c": "?", "colour": "red", "size": 12}
REFERENCES = "yes,no,no,red,5,x\nno,yes,no,green,5,y\nno,no,yes,blue,15,z\n"


def truth(body, helpers="", **changes):
    """A body's truth, on which Prolog's proof and the advice must agree."""
    kb = ruled(f"advice(holds) :- {body}.\nadvice(fails) :- \\+ ({body}).\nconclude(z).\n{helpers}")
    verdict = kb.classify(BASE | changes)
    value = {"holds": "true", "fails": "false", "": "unknown"}["".join(verdict.advice)]
    nodes = [effect.node for effect in kb.system.rules.of_kind("advice") if effect.line == 1]
    proved = justify(kb.system, kb.form.questions.read(BASE | changes), None, nodes)
    assert max((proved[n][0] for n in nodes), key=["false", "unknown", "true"].index, default="false") == value
    return value


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("yes(a), no(b)", "true"),
        ("yes(c)", "unknown"),
        ("\\+ yes(c)", "unknown"),
        ("yes(c) ; no(c)", "unknown"),
        ("yes(c) ; yes(a)", "true"),
        ("yes(c), yes(b)", "false"),
        ("dont_know(c), \\+ dont_know(size)", "true"),
        ("at_least(2, [yes(a), yes(b), yes(c)])", "unknown"),
        ("at_least(3, [yes(a), yes(b), yes(c)])", "false"),
        ("at_least(1, [yes(a), yes(b)])", "true"),
        ("at_least(3, [yes(a), no(b)])", "false"),
        ("answer(colour, C), member(C, [red, blue])", "true"),
        ('answer(colour, C), C \\= "red"', "false"),
        ("member(Q, [b, a]), yes(Q)", "true"),
        ("value(size, S), S > 11.5, S =< 12", "true"),
        ("value(size, 12.0)", "true"),
        ("value(size, S), member(S, [1, 2])", "false"),
        ("value(size, S), T is S ** 2 / 4 - 1, T =:= 35", "true"),
        ("value(size, S), S mod 5 =:= 2, S // 5 =:= 2, round(S / 8) =:= 2, ceiling(-S / 5) =:= -2", "true"),
        ("value(size, S), 1 / (S - 12) > 0", "unknown"),
        ("length([a, b], 2), X is 7 / 2, X = 3.5, round(0.4) =:= 0, round(-2.5) =:= -3", "true"),
    ],
)
def test_logic_has_three_values(body, expected):
    assert truth(body) == expected


@pytest.mark.parametrize(
    "body", ["value(size, S), S > 1", "\\+ (value(size, S), S > 1)", "answer(colour, C), C \\== red"]
)
def test_a_test_on_the_value_of_a_dont_know_is_unknown(body):
    assert truth(body, size="?", colour="?") == "unknown"


def test_own_predicates_may_recurse_and_take_an_answers_number():
    helpers = "all_yes([]).\nall_yes([Q|Qs]) :- yes(Q), all_yes(Qs).\nusual(12).\nbig(S) :- S > 10."
    assert truth("all_yes([a, b])", helpers, b="yes") == "true"
    assert truth("all_yes([a, b])", helpers) == "false"
    assert truth("value(size, S), usual(S), big(S)", helpers) == "true"
    assert truth("value(size, S), usual(S)", helpers, size=11) == "false"


def test_layered_rules_are_solved_once_each():
    layers = "".join(f"p{i + 1} :- p{i}, yes(a).\np{i + 1} :- p{i}, yes(b).\n" for i in range(600))
    assert truth("p600", "p0 :- yes(a).\n" + layers) == "true"


def test_the_first_true_conclusion_wins_over_scores_and_exclusions():
    kb = ruled(
        "exclude(y) :- yes(a).\nconclude(C) :- kind(C).\nkind(z) :- yes(b).\nkind(y) :- yes(a).\nkind(z).", REFERENCES
    )
    assert kb.classify(BASE).category == "y"
    assert [(miss.row, miss.overridden) for miss in kb.misses] == [(2, True), (3, True)]


def test_excluding_every_category_leaves_no_verdict():
    kb = ruled("exclude(C) :- member(C, [x, y, z]), yes(a), yes(b).\nexclude(x) :- yes(c).", REFERENCES)
    assert kb.classify(BASE | {"b": "yes"}).no_verdict == "the rules exclude every category"
    assert [(note.kind, note.category, note.line) for note in kb.classify(BASE).unknown_rules] == [("exclude", "x", 2)]


def test_an_assumed_question_is_not_asked_and_its_premise_comes_first():
    kb = ruled("assume(a, no) :- no(c).\nconclude(x) :- no(a).\nconclude(y) :- yes(a).")
    assert consult(kb.consult("all"), BASE | {"c": "no"}).asked == ["c", "b", "colour", "size"]
    verdict = kb.classify(BASE | {"c": "no"})
    assert (verdict.category, verdict.assumed[0].answer, verdict.assumed[0].given) == ("x", "no", "yes")
    assert verdict.why().answers == {"c": "no"}


def test_assumptions_that_disagree_leave_no_verdict():
    kb = ruled("assume(c, no) :- yes(a).\nassume(c, dont_know) :- no(b).\nconclude(x).")
    verdict = kb.classify(BASE)
    assert verdict.no_verdict == "rules assume different answers to the same question"
    assert [assumed.answer for assumed in verdict.assumed] == ["no", DK]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("p :- yes(a) yes(b).", "syntax error: a comma, full stop or operator is missing"),
        ("p :- value(size, S), S <= 9.", "For <=, write =<."),
        ("advice(S) :- value(size, S).", "size is not fixed text"),
        ("p :- yes(a)", "the last rule has no full stop"),
        (":- shell('touch owned').", "a directive can't run"),
        (":- if(shell('touch owned')).", "a directive can't run"),
        ("p :- shell('touch owned').", "shell/1 is not allowed"),
        ("p :- open(owned, write, _).", "open/3 is not allowed"),
        ("p :- halt.", "halt/0 is not allowed"),
        ("p :- G = shell('touch owned'), G.", "can't be a condition"),
        ("p :- call(shell, 'touch owned').", "Write the goal itself"),
        ("p :- system:shell('touch owned').", "is not allowed"),
        ("p :- L = [halt], at_least(1, L).", "written out in a list"),
        ("p :- at_least(1, [halt]).", "halt/0 is not allowed"),
        ("p :- catch(true, _, true).", "catch/3 is not allowed"),
        ("p({|string(X)||a|}).", "quasi quotation"),
        ("p :- yes(a), !.", "the cut (!) is not allowed"),
        ("p :- (yes(a) -> yes(b) ; no(b)).", "one rule for the condition"),
        ("p :- not(yes(a)).", "Write \\+ Goal"),
        ("leak :- yes(a). p :- laek.", "no rule defines laek/0. Did you mean leak/0?"),
        ("p :- a.", "a is a question"),
        ("p :- yes(colur).", 'there is no question "colur"'),
        ("p :- yes(size).", "Write value(size, Number)"),
        ("p :- answer(colour, gren).", 'colour has no option "gren". Did you mean green?'),
        ("p :- answer(colour, Red).", "Red starts with a capital"),
        ("exclude(w) :- fail.", 'there is no category "w". Use x, y or z.'),
        ("assume(a, maybe).", '"maybe" is not an answer to a'),
        ("advice(Text) :- yes(a).", "has a variable that the rule doesn't bind"),
        ("advice(one, two).", "advice takes 1 argument"),
        ("yes(a).", "yes/1 is built in"),
        ("p :- p.", "p is needed in order to prove itself"),
        ("p :- q(0). q(N) :- M is N + 1, q(M).", "calls itself with no case that stops"),
        ("p :- q(a). q(X) :- q(f(X, X)).", "never ends"),
        ("p :- value(size, S), q(S). q(N) :- N > 0, M is N - 1, q(M).", "Recursion can't count on an answer"),
        ("p :- X is 7 ** (10 ** 8), X > 0.", "not arithmetic that rules allow"),
        ("p :- X is 1 / 0, X > 0.", "has no finite result"),
        ("p :- length(_, 1000000000).", "need a complete list"),
        ("p :- X > 1, value(size, X).", "before it has a value"),
        ("p :- category(x). exclude(y) :- p.", "can't depend on category"),
        ("assume(a, no) :- yes(b). assume(b, no) :- yes(a).", "go in a circle"),
        ("p :- " + "(" * 100_000, "nested deeper than the limit"),
        ("end_of_file. p.", "end_of_file/0 is built in"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_rule_is_a_load_error_with_its_line(rule, message):
    with pytest.raises(kbshell.FileError, match=r"rules\.pl, line 3: ") as raised:
        ruled(f"conclude(x) :- yes(a).\n% a comment\n{rule}")
    assert message in str(raised.value)
    assert not Path("owned").exists()
