:- use_module(support).
:- programs([letters]).
:- begin_tests(letters).

test(only_the_listed_letters_fold, Name == aB) :- with_letters([['A', a]], folded('AB', Name)).
test(one_letter_may_fold_to_two, Name == mass) :- with_letters([['\xdf\', ss]], folded('ma\xdf\', Name)).
test(a_number_folds_to_its_text, Name == '12') :- folded(12, Name).
test(letters_are_forgotten_after_the_call, Name == 'A') :- with_letters([['A', a]], true), folded('A', Name).

:- end_tests(letters).
