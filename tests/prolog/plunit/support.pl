:- module(support, [programs/1, form/2, expanded/3, rules/2, answers/2]).

/** <module> One small form for all the tests, and inputs built on it

To run one file by hand: swipl -g run_tests -t halt tests/prolog/plunit/truth.plt
*/

:- prolog_load_context(directory, Here),
   directory_file_path(Here, '../../../kbshell/prolog', Programs),
   assertz(user:file_search_path(program, Programs)).

% Optimised, as engine.py loads them.
programs(Names) :- forall(member(Name, Names), load_files(user:program(Name), [optimise(true)])).

form([ [wet, 0, 'yes/no', [[yes, 1], [no, 2]]], [cold, 1, 'yes/no', [[yes, 1], [no, 2]]],
       [colour, 2, choice, [[red, 1], [green, 2]]], [size, 3, number, []] ],
     [[x, 0], [y, 1], [z, 2]]).

expanded(Text, Query, Expected) :-
    form(Questions, Categories),
    kb_expand:expand(Text, [], Questions, Categories, Query, Result),
    Result = Expected.

% What a result of expanded/3 gives to the prover: [Nodes, Assumptions]. One rule per assumed answer.
rules(ok(Nodes, Effects, _), [Nodes, Assumptions]) :- maplist(assumptions(Effects), [0, 1, 2, 3], Assumptions).

assumptions(Effects, Q, Choices) :-
    findall([Answer, [Id]], (member([assume, Id, _, Q, Word], Effects), encoded(Word, Answer)), Choices).

% Given is like [wet=yes, size=4]. The other questions are open.
answers(Given, Answers) :- maplist(answer(Given), [wet, cold, colour, size], Answers).

answer(Given, Id, Answer) :- ( memberchk(Id=Word, Given) -> encoded(Word, Answer) ; Answer = open ).

encoded(Number, [1, Number]) :- number(Number), !.
encoded(Word, [State, none]) :- memberchk(Word-State, [dont_know-0, yes-1, no-2, red-1, green-2]).
