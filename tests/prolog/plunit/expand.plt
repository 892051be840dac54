:- use_module(support).
:- programs([letters, clauses, numbers, expand]).
:- begin_tests(expand).

% Values holds the text of X in each solution.
solved(Text, Query, Values) :-
    expanded(Text, Query, ok(_, _, Solutions)),
    findall(Value, (member([Bindings, _], Solutions), memberchk(['X', Value, _], Bindings)), Values).

evaluated(Expression, Number) :-
    format(string(Query), "X is ~q.", [Expression]), solved("", Query, [Text]), atom_number(Text, Number).

faulty(Text, Line-Kind) :- expanded(Text, none, fault(Line, Kind, _)).

test(a_test_of_an_answer_becomes_a_condition, Nodes == [[answer, [1, 2], []], [rule, [1], [0]]]) :-
    expanded("conclude(y) :- no(cold).", none, ok(Nodes, _, _)).
test(effects_keep_file_order, all(Effect == [1-exclude-2-'', 2-assume-1-no, 3-advice-(-1)-rest])) :-
    expanded("exclude(z).\nassume(cold, no).\nadvice(\"rest\").", none, ok(_, Effects, _)),
    member([Kind, _, Line, Target, Value], Effects), Effect = Line-Kind-Target-Value.
test(a_finding_carries_its_wording, all(Data == [[damp, 'it is damp']])) :-
    expanded("damp :- yes(wet). says(damp, \"it is damp\").", none, ok(Nodes, _, _)), member([finding, Data, _], Nodes).
test(an_unbound_option_is_tried_for_each, Xs == [red, green]) :- solved("", "answer(colour, X).", Xs).
test(recursion_solves_in_standard_order, Xs == [b, c]) :-
    solved("in(a, b). in(b, c). under(A, B) :- in(A, B). under(A, C) :- in(A, B), under(B, C).", "under(a, X).", Xs).
test(unification_has_the_occurs_check, Xs == []) :- solved("same(A, A).", "X = f(X) ; same(X, f(X)).", Xs).

test(division_truncates_toward_zero, Ns == [3, -3]) :- maplist(evaluated, [7 // 2, -7 // 2], Ns).
test(mod_has_the_sign_of_the_divisor, Ns == [2, -2]) :- maplist(evaluated, [-7 mod 3, 7 mod -3], Ns).
test(halves_round_away_from_zero, Ns == [3, -3, 0]) :-
    maplist(evaluated, [round(2.5), round(-2.5), round(0.49999999999999994)], Ns).
test(floor_goes_down_and_ceiling_up, Ns == [-2, -1]) :- maplist(evaluated, [floor(-1.5), ceiling(-1.5)], Ns).
test(each_comparison_holds_as_in_prolog, all(Xs == [['1'], ['1', '2'], ['2'], ['2', '3'], ['3'], ['1', '3']])) :-
    member(Op, [<, =<, =:=, >=, >, =\=]),
    format(string(Query), "member(X, [1, 2, 3]), X ~w 2.", [Op]), solved("", Query, Xs).
test(powers_go_up_to_eight, N-F == 256-(1-not_arithmetic)) :- evaluated(2 ** 8, N), faulty("p :- _ is 2 ** 9.", F).

test(a_constant_without_a_result_is_a_fault, F == 2-no_result) :- faulty("p.\nq :- 1 / 0 > 1.", F).
test(arithmetic_needs_its_values_first, F == 1-unbound_number) :- faulty("p :- N > 1, value(size, N).", F).
test(an_effect_must_be_bound, F == 1-unbound_head) :- faulty("advice(_) :- yes(wet).", F).
test(member_needs_a_complete_list, F == 1-not_a_list) :- faulty("p :- member(a, [a|_]).", F).
test(a_loop_is_a_fault_where_no_answers_reach_it, F == 2-loop) :- faulty("p :- yes(wet), no(wet), q.\nq :- p.", F).
test(endless_recursion_is_stopped, F == 2-too_many_steps) :- faulty("p :- up(0).\nup(N) :- M is N + 1, up(M).", F).

:- end_tests(expand).
