:- use_module(support).
:- programs([letters, clauses, numbers, expand, truth]).
:- begin_tests(truth).

% Id is the node of Query, in the World of these rules and answers.
asked(Text, Query, Given, Leaders, World, Id) :-
    expanded(Text, Query, Result), Result = ok(_, _, [[_, Id]]),
    rules(Result, [NodeList, AssumptionList]), answers(Given, AnswerList),
    Nodes =.. [nodes|NodeList], Assumptions =.. [assumptions|AssumptionList], Answers =.. [answers|AnswerList],
    world(Nodes, Assumptions, Answers, Leaders, World).

% Truth is a word, or Lowest-Highest while open questions can change it.
judged(Query, Given, Truth) :- judged("", Query, Given, open, Truth).
judged(Text, Query, Given, Leaders, Truth) :-
    asked(Text, Query, Given, Leaders, World, Id),
    truth(World, Id, Low, High),
    nth0(Low, [false, unknown, true], Lowest), nth0(High, [false, unknown, true], Highest),
    (   Low == High -> Truth = Lowest ; Truth = Lowest-Highest ).

% Query's truth when wet is yes, no, don't know and open.
by_wet(Query, Given, Truths) :-
    maplist(judged(Query), [[wet=yes|Given], [wet=no|Given], [wet=dont_know|Given], Given], Truths).

% The status of each answer that a proof of Query cites, by question.
cited(Query, Given, Cited) :-
    asked("", Query, Given, open, World, Id), justified(World, [Id], Steps),
    expanded("", Query, ok(Nodes, _, _)),
    findall(Q-Status, (member([Step, Status, _], Steps), nth0(Step, Nodes, [answer, [Q, _], _])), Cited).

test(a_test_of_dont_know_is_unknown, Ts == [true, false, unknown, false-true]) :- by_wet("yes(wet).", [], Ts).
test(negation_keeps_unknown, Ts == [false, true, unknown, false-true]) :- by_wet("\\+ yes(wet).", [], Ts).
test(dont_know_is_never_unknown, Ts == [false, false, true, false-true]) :- by_wet("dont_know(wet).", [], Ts).
test(and_is_its_least_true_part, Ts == [unknown, false, unknown, false-unknown]) :-
    by_wet("yes(wet), yes(cold).", [cold=dont_know], Ts).
test(or_is_its_truest_part, Ts == [true, unknown, unknown, unknown-true]) :-
    by_wet("yes(wet) ; yes(cold).", [cold=dont_know], Ts).
test(negation_swaps_the_bounds, T == unknown-true) :- judged("\\+ (yes(wet), yes(cold)).", [cold=dont_know], T).
test(at_least_counts_true_goals, Ts == [true, false, unknown, false-true]) :-
    by_wet("at_least(2, [yes(wet), yes(cold), answer(colour, red)]).", [cold=yes, colour=green], Ts).
test(more_goals_than_there_are_never_hold, T == false) :- judged("at_least(2, [yes(wet)]).", [wet=yes], T).
test(a_comparison_uses_the_number_itself, Ts == [true, false, unknown, false-true]) :-
    maplist(judged("value(size, N), N < 18."), [[size=17.9], [size=18], [size=dont_know], []], Ts).
test(a_formula_without_a_result_is_unknown, Ts == [false, unknown]) :-
    maplist(judged("value(size, N), \\+ 1 / N > 0."), [[size=2], [size=0]], Ts).
test(a_category_is_unknown_in_a_tie_or_without_a_verdict, Ts == [true, false, unknown, false, unknown, false-true]) :-
    maplist(judged("", "category(x).", []), [[0], [1], [0, 1], [1, 2], [], open], Ts).
test(only_a_true_assumption_overrides_an_answer, all(T == [false, true, true, false-true])) :-
    member(Wet, [[wet=yes], [wet=no], [wet=dont_know], []]),
    judged("assume(cold, no) :- yes(wet).", "yes(cold).", [cold=yes|Wet], open, T).

test(a_true_or_cites_one_true_part, Cited == [1-true]) :-
    cited("yes(wet) ; yes(cold) ; answer(colour, red).", [wet=no, cold=yes, colour=red], Cited).
test(a_false_and_cites_only_what_is_false, Cited == [1-false]) :-
    cited("yes(wet), yes(cold).", [wet=yes, cold=no], Cited).
test(an_undecided_or_cites_the_open_and_the_unknown, Cited == [0-open, 1-unknown]) :-
    cited("yes(wet) ; yes(cold) ; answer(colour, red).", [cold=dont_know, colour=green], Cited).

:- end_tests(truth).
