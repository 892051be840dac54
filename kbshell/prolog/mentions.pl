:- module(kb_mentions, [mentions/5]).

/** <module> Where a rule file names a question, a category or an option

The file has been checked already, so it reads without faults.
*/

%!  mentions(+Text, +Letters, +What, +Name, -Clauses) is det.
%
%   Clauses holds [Line, From, To, Places] for every clause, in characters. Places holds [From, To, Sure] for
%   each argument that spells Name. Sure is 1 where only a `question`, `category` or `option`, as What says, can stand,
%   and 0 in a list or a fact, where anything can.

mentions(Text, Letters, What, Name, Clauses) :-
    kb_letters:with_letters(Letters, kb_mentions:mentions(Text, What, Name, Clauses)).

mentions(Text, What, Name, Clauses) :-
    kb_letters:folded(Name, Folded),
    setup_call_cleanup(open_string(Text, In), clauses(In, What-Folded, Clauses), close(In)).

clauses(In, Wanted, Clauses) :-
    read_term(In, Term, [ term_position(Start), subterm_positions(Position), double_quotes(atom),
                          quasi_quotations(_), module(kb_mentions) ]),
    (   Term == end_of_file
    ->  Clauses = []
    ;   stream_position_data(line_count, Start, Line),
        stream_position_data(char_count, Start, From),
        character_count(In, To),
        findall(Place, place(goal, Term, Position, Wanted, Place), Places),
        Clauses = [[Line, From, To, Places]|Rest],
        clauses(In, Wanted, Rest)
    ).

place(Role, Term, parentheses_term_position(_, _, Position), Wanted, Place) :- !,
    place(Role, Term, Position, Wanted, Place).
place(Role, Term, Position, What-Folded, [From, To, Sure]) :-
    atomic(Term), !,
    (   Role == What -> Sure = 1 ; Role == data, Sure = 0 ),
    kb_letters:folded(Term, Folded),
    arg(1, Position, From),
    arg(2, Position, To).
place(Role, List, list_position(_, _, Positions, _), Wanted, Place) :- !,
    lists:nth1(N, Positions, Position),
    lists:nth1(N, List, Item),
    place(Role, Item, Position, Wanted, Place).
place(Outer, Term, term_position(_, _, _, _, Positions), Wanted, Place) :-
    lists:nth1(N, Positions, Position),
    arg(N, Term, Argument),
    functor(Term, Name, Arity),
    (   Outer == goal, roles(Name/Arity, Roles) -> lists:nth1(N, Roles, Role) ; Role = data ),
    place(Role, Argument, Position, Wanted, Place).

roles((:-)/2, [goal, goal]).
roles((',')/2, [goal, goal]).
roles((;)/2, [goal, goal]).
roles((\+)/1, [goal]).
roles(at_least/2, [other, goal]).
roles(says/2, [goal, other]).
roles(advice/1, [other]).
roles(conflict/1, [other]).
roles(Name/1, [question]) :- memberchk(Name, [yes, no, dont_know]).
roles(Name/2, [question, option]) :- memberchk(Name, [answer, value, assume]).
roles(Name/1, [category]) :- memberchk(Name, [category, conclude, exclude]).
