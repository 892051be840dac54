:- use_module(support).
:- programs([letters, mentions]).
:- begin_tests(mentions).

% Found holds Spelling-Sure for each place that names the question wet.
spelt(Text, Found) :-
    mentions(Text, [['W', w]], question, wet, Clauses),
    findall(Spelling-Sure,
            (   member([_, _, _, Places], Clauses), member([From, To, Sure], Places),
                Length is To - From, sub_atom(Text, From, Length, _, Spelling)
            ),
            Found).

test(every_clause_has_its_line_and_extent, Clauses == [[1, 0, 2, []], [3, 4, 19, [[13, 14, 1]]]]) :-
    mentions("p.\n\nconclude(x):-p.", [], category, x, Clauses).
test(a_test_or_assumption_surely_names_the_question, Found == [wet-1, wet-1, wet-1]) :-
    spelt("assume(wet, no) :- (p ; \\+ yes(wet)), at_least(1, [dont_know(wet)]).", Found).
test(a_fact_or_list_only_may_name_it, Found == [wet-0, wet-0]) :- spelt("sign(wet). p(Q) :- member(Q, [wet]).", Found).
test(a_place_spans_the_quotes_in_any_letter_case, Found == ['\'Wet\''-1]) :- spelt("p :- no('Wet').", Found).
test(options_categories_texts_and_comments_do_not_name_it, Found == []) :-
    spelt("advice(wet) :- answer(soil, wet), category(wet), wet. % yes(wet)", Found).

:- end_tests(mentions).
