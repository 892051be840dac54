:- use_module(support).
:- programs([letters, clauses, numbers, expand, truth, fitting, results, prove]).
:- begin_tests(prove).

% Each question's states are don't know and then its options. Categories x, y and z are 0, 1 and 2.
% A combination like [[[1, [1]], [2, [1]]], [0, 5, 0]] gives y five points if cold is yes and the colour is red.
card(Combinations, Ranges, [Bias, [3, 3, 3, 2], Points, Combinations, Ranges]) :-
    Bias = [0, 0, -2],
    %           wet       cold      colour    size
    Points = [ [0, 5, 0,  0, 1, 0,  0, 0, 0,  0, 0],
               [0, 0, 5,  0, 0, 2,  0, 0, 0,  0, 0],
               [0, 0, 0,  0, 0, 0,  0, 3, 0,  0, 0] ].

% R is the leads, or `refused`. Only forces/6 can refuse, so a slip in a test's input doesn't pass for a refusal.
proved(Given, Leaders, Options, R) :-
    option(rules(Text), Options, ""), option(combinations(Combinations), Options, []),
    option(plan(Plan), Options, none), option(duels(Duels), Options, []),
    (   memberchk(no_card, Options) -> Card = none ; option(ranges(Ranges), Options, 0), card(Combinations, Ranges, Card) ),
    expanded(Text, none, Result), rules(Result, Rules), answers(Given, Answers), Result = ok(_, Effects, _),
    option(named(Named), Options, []), option(tries(Tries), Options, 1),
    findall([C, Id, Named], member([conclude, Id, _, C, _], Effects), Concludes),
    findall([C, Id], member([exclude, Id, _, C, _], Effects), Excludes),
    Three = [[1, none], [2, none], [0, none]],
    System = [3, Card, Concludes, Excludes, [Three, Three, Three, [[1, 1], [0, none]]], none, Tries],
    (   forces(System, Rules, Answers, Leaders, [Plan, Duels, none], Leads) *-> R = Leads ; R = refused ).

tied([wet=dont_know, cold=dont_know, colour=green]).

always_x(rules("conclude(x) :- yes(wet) ; no(wet) ; dont_know(wet).")).

test(a_lead_assumes_the_worst_of_open_questions, R == [[1, 3], [2, 4]]) :- proved([wet=yes], [0], [], R).
test(refuses_a_reason_that_an_open_question_could_overturn, R == refused) :- proved([cold=yes], [0], [], R).
test(refuses_when_only_the_last_rival_could_tie, R == refused) :- proved([wet=dont_know, cold=yes], [0], [], R).
test(a_tie_is_a_lead_of_zero, R == [[1, 0], [2, 2]]) :- tied(Given), proved(Given, [0, 1], [], R).
test(refuses_one_leader_of_a_tie, R == refused) :- tied(Given), proved(Given, [0], [], R).
test(refuses_a_tie_with_one_that_is_behind, R == refused) :- proved([wet=yes], [0, 1], [], R).
test(a_combination_that_holds_counts_in_full, R == [[1, 2], [2, 5]]) :-
    proved([wet=yes, cold=yes], [0], [combinations([[[[0, [1]], [1, [1]]], [0, 4, 0]]])], R).
test(a_condition_holds_for_any_of_its_states, R == [[1, 1], [2, 4]]) :-
    proved([wet=yes, cold=no], [0], [combinations([[[[0, [1]], [1, [1, 2]]], [0, 2, 0]]])], R).
test(with_ranges_a_dont_know_could_be_any_answer, Own-Any == [[1, 1], [2, 3]]-refused) :-
    Given = [wet=dont_know, cold=yes, colour=green],
    proved(Given, [0], [], Own), proved(Given, [0], [ranges(1)], Any).
test(refuses_to_count_on_a_gain_that_awaits_answers, R == refused) :-
    Loss = [[[0, [1]], [1, [2]]], [0, 4, 0]], Gain = [[[1, [2]], [2, [1]]], [20, 0, 0]],
    proved([wet=yes], [0], [combinations([Loss, Gain])], R).
test(a_split_proves_what_the_bound_alone_cannot, Bound-Split == refused-[[1, 1], [2, 4]]) :-
    Loss = combinations([[[[1, [1]], [2, [1]]], [0, 5, 0]]]),
    proved([wet=yes], [0], [Loss], Bound),
    proved([wet=yes], [0], [Loss, duels([[0, 1, [1, [none, none, none]]]])], Split).

test(a_plan_proves_case_by_case, Whole-Split == refused-[]) :-
    always_x(Rules),
    proved([cold=yes], [0], [no_card, Rules], Whole),
    proved([cold=yes], [0], [no_card, Rules, plan([0, [none, none, none]])], Split).
test(refuses_a_plan_that_skips_a_case, R == refused) :-
    always_x(Rules), proved([cold=yes], [0], [no_card, Rules, plan([0, [none, none]])], R).
test(refuses_a_plan_with_a_case_that_fails, R == refused) :-
    proved([cold=yes], [0], [no_card, rules("conclude(x) :- yes(wet)."), plan([0, [none, none, none]])], R).
test(refuses_a_plan_that_splits_a_given_answer, R == refused) :-
    always_x(Rules), proved([wet=yes, cold=yes], [0], [no_card, Rules, plan([0, [none, none, none]])], R).

test(the_first_true_conclude_beats_scores_and_exclude, R == [[0, none], [1, none]]) :-
    proved([wet=yes], [2], [rules("exclude(z). conclude(z) :- yes(wet). conclude(y).")], R).
test(refuses_while_an_earlier_conclude_could_fire, R == refused) :-
    proved([wet=yes], [0], [rules("conclude(y) :- yes(cold). conclude(x).")], R).
test(an_unknown_conclude_leaves_it_to_the_scores, R == [[1, 5], [2, 4]]) :-
    Plan = plan([tried, none, [[[1, [2, none]]]]]),
    proved([wet=yes, cold=dont_know], [0], [rules("conclude(y) :- yes(cold)."), Plan], R).
test(an_excluded_rival_needs_no_lead, R == [[1, none], [2, 4]]) :-
    proved([wet=yes], [0], [rules("exclude(y) :- yes(wet).")], R).
test(refuses_a_leader_that_could_be_excluded, R == refused) :-
    proved([wet=yes], [0], [rules("exclude(x) :- yes(cold).")], R).
test(assumptions_that_disagree_leave_no_verdict, Verdict-None == refused-[]) :-
    Rules = rules("assume(cold, yes). assume(cold, no)."),
    proved([wet=yes], [0], [Rules], Verdict), proved([wet=yes], [], [Rules], None).
test(there_is_no_verdict_only_when_all_are_excluded, Some-All == refused-[]) :-
    proved([wet=yes], [], [rules("exclude(x). exclude(y).")], Some),
    proved([wet=yes], [], [rules("exclude(x). exclude(y). exclude(z).")], All).
test(knowing_nothing_gives_no_verdict, Tie-None == refused-[]) :-
    Given = [wet=dont_know, cold=dont_know, colour=dont_know, size=dont_know],
    proved(Given, [0, 1], [], Tie), proved(Given, [], [], None).

% Cold isn't known, and there are rules only.
tried(Text, Leaders, Options, R) :- proved([wet=yes, cold=dont_know], Leaders, [no_card, rules(Text)|Options], R).

either_way(plan([tried, [1, [none, none]], [[[1, [1, none]]], [[1, [2, none]]]]])).

test(a_conclusion_that_every_way_gives_is_the_verdict, R == []) :-
    either_way(Plan), tried("conclude(x) :- yes(cold). conclude(x) :- no(cold).", [0], [Plan], R).
test(refuses_a_cover_that_skips_a_real_answer, R == refused) :-
    tried("conclude(x) :- yes(cold).", [0], [plan([tried, [1, [none]], [[[1, [1, none]]]]])], R).
test(refuses_an_example_that_alters_a_given_answer, R == refused) :-
    tried("conclude(x) :- yes(wet).", [], [plan([tried, none, [[[0, [2, none]]]]])], R).
test(a_dont_know_never_falls_through_to_a_default, Default-None == refused-[]) :-
    either_way(Plan), Text = "conclude(x) :- yes(cold). conclude(y).",
    tried(Text, [1], [Plan], Default), tried(Text, [], [Plan], None).
test(except_in_a_system_that_tries_none, R == []) :-
    tried("conclude(x) :- yes(cold). conclude(y).", [1], [tries(0)], R).
test(a_rule_that_names_the_dont_know_is_obeyed, R == []) :-
    tried("conclude(x) :- yes(cold). conclude(y) :- dont_know(cold).", [1], [named([1])], R).

test(a_proof_gives_each_node_once, Steps == [[1, false, [0]], [0, true, []]]) :-
    proofs([[[answer, [0, 1], []], [not, [], [0]]], [[]]], [[1, none]], open, [1, 0], Steps).

:- end_tests(prove).
