:- use_module(support).
:- programs([letters, clauses, numbers]).
:- begin_tests(clauses).

reading(Text, Goal) :-
    form(Questions, Categories),
    with_letters([['W', w]], with_rules(Text, Questions, Categories, Goal)).

test(rules_keep_their_order_and_lines, Rules == [1-p(5, hi)-true, 3-q-yes(wet)]) :-
    reading("p(5.0, \"hi\").\n% why\nq :-\n  yes(wet).", findall(Line-Head-Body, rule(Head, Body, Line), Rules)).
test(nothing_is_kept_after_a_fault, fail) :-
    catch(reading("p. q :- r.", true), fault(_, _, _), true),
    ( rule(_, _, _) ; question(_, _, _, _) ; category(_, _) ).
test(a_name_matches_in_any_letter_case, Q == 0) :- reading("", lookup(question(_), 'Wet', 1, Q)).
test(yes_no_questions_count_as_choices, Ids == [wet, cold, colour]) :-
    reading("", findall(Id, lookup(question(choice), Id, 1, _), Ids)).
test(a_goal_comes_with_its_variable_names, Goal-Names =@= (X = 1)-['X'=X]) :- read_goal("X = 1.0.", Goal, Names).
test(a_second_goal_is_refused, throws(fault(0, syntax, _))) :- read_goal("true. true.", _, _).

test(a_syntax_error_has_its_own_line, throws(fault(3, syntax, _))) :- reading("p.\nq :-\n  p p.", true).
test(a_directive_is_refused, throws(fault(2, directive, []))) :- reading("p.\n:- p.", true).
test(a_built_in_is_refused_however_deep, throws(fault(1, built_in, [write, '1']))) :-
    reading("p :- fail, (true ; \\+ at_least(1, [write(a)])).", true).
test(a_variable_is_no_goal, throws(fault(1, not_a_goal, _))) :- reading("p(Goal) :- Goal.", true).
test(a_test_cannot_be_redefined, throws(fault(1, redefined, ['yes/1']))) :- reading("yes(wet).", true).
test(an_effect_has_a_fixed_arity, throws(fault(1, arity, [advice, '1']))) :- reading("advice(rest, drink).", true).
test(a_capital_does_not_hide_a_question, throws(fault(1, capital, ['Wet', wet]))) :- reading("p :- yes(Wet).", true).
test(a_test_must_suit_its_question, throws(fault(1, question_kind, [size, number]))) :- reading("p :- no(size).", true).
test(an_unknown_option_lists_the_known, throws(fault(2, unknown_name, [option, colour, blue, red, green]))) :-
    reading("p.\nq :- fail, answer(colour, blue).", true).
test(an_answers_number_cannot_be_spelt, throws(fault(1, forbidden, _))) :- reading("p('$number'(1)).", true).

:- end_tests(clauses).
