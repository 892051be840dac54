:- use_module(support).
:- programs([numbers]).
:- begin_tests(numbers).

test(a_whole_double_becomes_an_integer, N == 5) :- plain_number(5.0, N).
test(a_long_integer_is_rounded_to_a_double, N == 9007199254740992.0) :- plain_number(9007199254740993, N).
test(only_finite_doubles_are_numbers, [forall(member(E, [10**400, inf, nan])), fail]) :- N is E, plain_number(N, _).
test(dividing_integers_keeps_the_fraction, N == 3.5) :- operate(/, [7, 2], N).
test(a_whole_result_is_an_integer, N == 3) :- operate(+, [1.5, 1.5], N).
test(dividing_by_zero_has_no_result, [forall(member(N, [1, 0])), fail]) :- operate(/, [N, 0], _).
test(a_negative_number_has_no_root, fail) :- operate(sqrt, [-1], _).
test(an_overflow_has_no_result, fail) :- operate(*, [1.0e308, 10], _).
test(equal_numbers_are_at_most_but_not_less, all(Op == [=<, =:=])) :- member(Op, [<, =<, =:=]), compares(Op, 5, 5.0).

:- end_tests(numbers).
