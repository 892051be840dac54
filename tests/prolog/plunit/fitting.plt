:- use_module(support).
:- programs([numbers, truth, fitting]).
:- begin_tests(fitting).

% Three references, as the bits 1, 2 and 4, over the questions wet and cold. Each is of a category of its own.
%   1: wet is always yes.   2: wet is yes and cold is yes.   4: cold is yes.
tests(Strict, Abnormal, [[[4, 7, 4], WetSpared, Abnormal], [[1, 7, 1], ColdSpared, []]]) :-
    (   Strict =:= 1 -> WetSpared-ColdSpared = [7, 7, 4]-[7, 7, 1] ; WetSpared-ColdSpared = [7, 7, 6]-[7, 7, 7] ).

% R is the bounds of the eligible categories.
eligible(Given, Options, R) :-
    option(strict(Strict), Options, 0), option(priorities(Priorities), Options, [7]),
    option(abnormal(Abnormal), Options, []), option(allowed(Allowed), Options, 7-7),
    option(only_if(Premises), Options, []),
    answers(Given, [Wet, Cold|_]), tests(Strict, Abnormal, Tests),
    world(nodes(), assumptions([], Premises), answers(Wet, Cold), open, World),
    standing([Strict, [1, 2, 4], Priorities, [0, 0], Tests], World, Allowed, standing(_, _, R, _)).

test(the_one_that_fits_is_eligible, R == 1-1) :- eligible([wet=yes, cold=no], [], R).
test(one_inside_the_others_comes_first, R == 2-2) :- eligible([wet=yes, cold=yes], [], R).
test(a_priority_comes_before_that, R == 4-4) :- eligible([wet=yes, cold=yes], [priorities([4, 3])], R).
test(an_excluded_category_outranks_nothing, R == 5-5) :- eligible([wet=yes, cold=yes], [allowed(5-5)], R).
test(with_no_fit_all_that_survive_are_eligible, R == 6-6) :- eligible([wet=no, cold=no], [], R).
test(but_none_if_nothing_departs_from_normal, R == 0-0) :- eligible([wet=no, cold=no], [abnormal([1])], R).
test(an_open_question_leaves_two_bounds, R == 0-7) :- eligible([wet=yes], [], R).
test(a_key_leaves_none_where_all_are_ruled_out, R == 0-0) :- eligible([wet=no, cold=no], [strict(1)], R).
test(a_dont_know_meets_no_cell_that_needs_a_real_answer, R == 1-1) :- eligible([wet=yes, cold=dont_know], [strict(1)], R).
test(a_question_that_does_not_apply_is_passed, R == 4-4) :-
    eligible([wet=no, cold=no], [only_if([[only_if, [0, [0, 1]]]])], R).

:- end_tests(fitting).
