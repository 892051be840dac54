:- module(kb_letters, [with_letters/2, folded/2]).

/** <module> Letter case

downcase_atom/2 follows the locale, and under LC_ALL=C knows only ASCII. So Python says how each letter folds.
*/

:- thread_local folds/2.
:- meta_predicate with_letters(+, 0).

%!  with_letters(+Letters, :Goal) is semidet.
%
%   Run Goal, in which folded/2 uses Letters: [Character, Folded] for each character that changes.

with_letters(Letters, Goal) :-
    setup_call_cleanup(
        forall(lists:member([Character, Folded], Letters), assertz(folds(Character, Folded))),
        once(Goal),
        retractall(folds(_, _))).

%!  folded(+Name:atomic, ?Folded:atom) is semidet.
%
%   Folded is the same for names that differ only in letter case.

folded(Name, Folded) :-
    format(atom(Text), '~w', [Name]),
    atom_chars(Text, Characters),
    fold(Characters, Parts),
    atomic_list_concat(Parts, Whole),
    Folded = Whole.

fold([], []).
fold([Character|Characters], [Part|Parts]) :-
    (   folds(Character, Part) -> true ; Part = Character ),
    fold(Characters, Parts).
