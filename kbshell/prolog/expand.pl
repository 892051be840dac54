:- module(kb_expand, [expand/6]).

/** <module> The rule interpreter

Resolution, unification and arithmetic run here, once, before any answer is known. A test of an answer
doesn't succeed or fail: it is recorded as a condition. What remains is a graph of ground conditions (see
kbshell/model/rules.py), so a rule that loops or can't be evaluated is found when the file loads.

The number that value/2 binds is the term '$number'(Expression), which no rule file can spell.
*/

:- thread_local node/3, solved/2.

%!  expand(+Text, +Letters, +Questions, +Categories, +Query, -Result) is det.
%
%   Result is ok(Nodes, Effects, Solutions) or fault(Line, Kind, Details). Solutions are those of the goal
%   in the text Query, unless that is `none`.

expand(Text, Letters, Questions, Categories, Query, Result) :-
    kb_letters:with_letters(Letters, kb_expand:expand(Text, Questions, Categories, Query, Result)).

expand(Text, Questions, Categories, Query, Result) :-
    nb_setval(kb_nodes, 0),
    nb_setval(kb_line, 1),
    call_cleanup(
        catch(kb_clauses:with_rules(Text, Questions, Categories, kb_expand:bounded(Query, Result)),
              Ball,
              caught(Ball, Result)),
        ( retractall(node(_, _, _)), retractall(solved(_, _)) )).

caught(fault(Line, Kind, Details), fault(Line, Kind, Details)) :- !.
caught(error(resource_error(_), _), fault(Line, endless, [])) :- !, nb_getval(kb_line, Line).
caught(Ball, _) :- throw(Ball).

bounded(Query, Result) :-
    predicate_property(kb_clauses:rule(_, _, _), number_of_clauses(Count)),
    Steps is 3_000_000 + 3_000 * Count,
    call_with_inference_limit(graph(Query, Result), Steps, Status),
    (   Status == inference_limit_exceeded -> nb_getval(kb_line, Line), fault(Line, too_many_steps, []) ; true ).

graph(Query, ok(Nodes, Effects, Solutions)) :-
    findall(Effect, effect(Effect), Effects),
    findall(Solution, (Query \== none, solution(Query, Solution)), Solutions),
    findall(Node, node(_, Node, _), Nodes).

fault(Line, Kind, Details) :- kb_clauses:fault(Line, Kind, Details).
lookup(What, Name, Line, Index) :- kb_clauses:lookup(What, Name, Line, Index).

solution(Query, [Bindings, Id]) :-
    kb_clauses:read_goal(Query, Goal, Names),
    solutions(Goal, 0, Groups),
    lists:member(Goal-Bodies, Groups),
    either(Bodies, Id),
    findall([Name, Text, Formula],
            (   lists:member(Name = Value, Names),
                term_text(Value, 0, Text),
                (   nonvar(Value), Value = '$number'(Formula) -> true ; Formula = [] )
            ),
            Bindings).


                 /*******************************
                 *            EFFECTS           *
                 *******************************/

effect([Kind, Id, Line, Target, Value]) :-
    kb_clauses:rule(Head, Body, Line),
    nb_setval(kb_line, Line),
    (   \+ \+ kb_clauses:effect_head(Head)
    ->  functor(Head, Kind, _),
        solve(Body, Line, Conditions, []),
        (   ground(Head) -> true ; fault(Line, unbound_head, [Head]) ),
        effect_of(Head, Line, Target, Value),
        intern([rule, [Line], Conditions], Id)
    ;   Kind = finding, Target = -1,
        finding(Head, Body, Line, Finding),
        called(Finding, Line, [Id], []),
        term_text(Finding, Line, Value)
    ).

% Findings with a wording are shown by themselves. Plain ones are expanded too, to find their faults.
finding(says(Finding, _), Body, Line, Finding) :- !,
    (   callable(Finding), functor(Finding, Name, Arity), functor(Head, Name, Arity), kb_clauses:rule(Head, _, _)
    ->  solve(Body, Line, [], [])
    ;   var(Finding)
    ->  solve(Body, Line, [], []), callable(Finding)
    ;   findall(N/A, (kb_clauses:rule(Known, _, _), functor(Known, N, A)), Findings),
        functor(Finding, Name, Arity),
        fault(Line, unknown_predicate, [Name/Arity|Findings])
    ).
finding(Head, _, _, Head) :- ground(Head).

effect_of(conclude(Name), Line, C, '') :- lookup(category, Name, Line, C).
effect_of(exclude(Name), Line, C, '') :- lookup(category, Name, Line, C).
effect_of(assume(Id, Answer), Line, Q, Answer) :- lookup(question(_), Id, Line, Q), text(Answer, Line).
effect_of(advice(Text), Line, -1, Text) :- text(Text, Line).
effect_of(conflict(Text), Line, -1, Text) :- text(Text, Line).

text(Text, _) :- ( atom(Text) ; number(Text) ), !.
text(Term, Line) :- term_text(Term, Line, Shown), fault(Line, not_text, [Shown]).


                 /*******************************
                 *             GOALS            *
                 *******************************/

%!  solve(+Goal, +Line)// is nondet.
%
%   Goal holds if all the nodes in the list do.

solve(true, _) --> !.
solve(fail, _) --> !, { fail }.
solve(false, _) --> !, { fail }.
solve((A, B), Line) --> !, solve(A, Line), solve(B, Line).
solve((A ; B), Line) --> !,
    { findall((A ; B)-Body, ( solve(A, Line, Body, []) ; solve(B, Line, Body, []) ), Pairs),
      grouped(Pairs, Groups),
      lists:member((A ; B)-Bodies, Groups)
    },
    (   { memberchk([], Bodies) } -> [] ; { either(Bodies, Id) }, [Id] ).
solve(\+ Goal, Line) --> !,
    { findall(Body, solve(Goal, Line, Body, []), Bodies), \+ memberchk([], Bodies) },
    (   { Bodies == [] } -> [] ; { either(Bodies, Id) }, condition(not, [], [Id]) ).
solve(at_least(Count, Goals), Line) --> !,
    { ( integer(Count) -> true ; fault(Line, count, [Count]) ),
      findall(Id, ( lists:member(Goal, Goals), findall(Body, solve(Goal, Line, Body, []), Bodies),
                    either(Bodies, Id) ), Ids)
    },
    (   { Count =< 0 } -> [] ; condition(at_least, [Count], Ids) ).
solve(yes(Id), Line) --> !, { lookup(question('yes/no'), Id, Line, Q) }, condition(answer, [Q, 1], []).
solve(no(Id), Line) --> !, { lookup(question('yes/no'), Id, Line, Q) }, condition(answer, [Q, 2], []).
solve(dont_know(Id), Line) --> !, { lookup(question(_), Id, Line, Q) }, condition(dont_know, [Q], []).
solve(answer(Id, Option), Line) --> !,
    { lookup(question(choice), Id, Line, Q),
      kb_clauses:question(Known, Q, _, _),
      lookup(option(Known), Option, Line, State)
    },
    condition(answer, [Q, State], []).
solve(value(Id, Number), Line) --> !,
    { lookup(question(number), Id, Line, Q) },
    condition(known, [Q], []),
    match(bind, Number, '$number'([value, Q])).
solve(category(Name), Line) --> !, { lookup(category, Name, Line, C) }, condition(category, [C], []).
solve(member(Item, List), Line) --> !,
    { proper_list(List, Line), lists:member(Element, List) },
    match(bind, Item, Element).
solve(length(List, Length), Line) --> !, { proper_list(List, Line), length(List, N) }, match(bind, Length, N).
solve(A = B, _) --> !, match(bind, A, B).
solve(A == B, _) --> !, match(same, A, B).
solve(A \= B, Line) --> !, solve(\+ A = B, Line).
solve(A \== B, Line) --> !, solve(\+ A == B, Line).
solve(Result is Expression, Line) --> !,
    { reduce(Expression, Line, Value) },
    (   { number(Value) } -> match(bind, Result, Value) ; match(bind, Result, '$number'(Value)) ).
solve(A < B, Line) --> !, comparison(<, A, B, Line).
solve(A > B, Line) --> !, comparison(<, B, A, Line).
solve(A =< B, Line) --> !, comparison(=<, A, B, Line).
solve(A >= B, Line) --> !, comparison(=<, B, A, Line).
solve(A =:= B, Line) --> !, comparison(=:=, A, B, Line).
solve(A =\= B, Line) --> !, solve(\+ A =:= B, Line).
solve(Goal, Line) --> called(Goal, Line).

proper_list(List, Line) :- ( is_list(List) -> true ; fault(Line, not_a_list, [List]) ).

solutions(Goal, Line, Groups) :- findall(Goal-Body, solve(Goal, Line, Body, []), Pairs), grouped(Pairs, Groups).

%!  called(+Goal, +Line)// is nondet.
%
%   A call of one of the file's own predicates. Each distinct call is solved once.

called(Goal, Line) -->
    { measured(Goal, Line, Symbolic),
      variant_sha1(Goal, Key),
      (   solved(Key, Findings)
      ->  (   Findings == running -> fault(Line, loop, [Goal]) ; true )
      ;   assertz(solved(Key, running)),
          findings(Goal, Symbolic, Findings),
          retract(solved(Key, running)),
          assertz(solved(Key, Findings))
      ),
      lists:member(Goal-Conditions, Findings)
    },
    all_of(Conditions).

all_of([]) --> [].
all_of([Id]) --> [Id].

findings(Goal, Symbolic, Findings) :-
    findall(Goal-(Line-Body), resolved(Symbolic, Goal, Line, Body, []), Pairs),
    grouped(Pairs, Groups),
    findall(Instance-Conditions,
            ( lists:member(Instance-Rules, Groups), finding_node(Instance, Rules, Conditions) ),
            Findings).

resolved(Symbolic, Goal, Line) -->
    (   { Symbolic == true }
    ->  { functor(Goal, Name, Arity), functor(Head, Name, Arity), kb_clauses:rule(Head, Body, Line) },
        match(bind, Goal, Head)
    ;   { kb_clauses:rule(Goal, Body, Line), acyclic_term(Goal) }
    ),
    { nb_setval(kb_line, Line) },
    solve(Body, Line),
    { measured(Goal, Line, _) }.

% What holds whatever the answers are needs no node, which keeps tables of facts out of proofs.
finding_node(_, Rules, []) :- memberchk(_-[], Rules), !.
finding_node(Finding, Rules, [Id]) :-
    findall(Rule, (lists:member(Line-Body, Rules), intern([rule, [Line], Body], Rule)), Ids),
    Rules = [First-_|_],
    term_text(Finding, First, Term),
    (   copy_term(Finding, Copy), kb_clauses:rule(says(Copy, Wording), Body, Line), solve(Body, Line, [], [])
    ->  text(Wording, Line)
    ;   Wording = ''
    ),
    intern([finding, [Term, Wording], Ids], Id).

% Only neighbours are merged, so that solutions keep the order that standard Prolog gives them.
grouped([], []).
grouped([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :- same_key(Pairs, Key, Values, Rest), grouped(Rest, Groups).

same_key([Other-Value|Pairs], Key, [Value|Values], Rest) :- Other =@= Key, !, same_key(Pairs, Key, Values, Rest).
same_key(Rest, _, [], Rest).


                 /*******************************
                 *      TERMS AND NUMBERS       *
                 *******************************/

%!  match(+Mode, ?A, ?B)// is semidet.
%
%   Unification (Mode is `bind`) or identity (`same`), where an answer's number may equal any number.

match(Mode, A, B) --> { var(A) ; var(B) }, !, { Mode == bind -> unify_with_occurs_check(A, B) ; A == B }.
match(_, A, B) --> { A = '$number'(_) ; B = '$number'(_) }, !,
    { operand(A, Left), operand(B, Right) },
    condition(compare, [=:=, Left, Right], []).
match(Mode, A, B) --> { A =.. [Name|As], B =.. [Name|Bs] }, match_all(As, Bs, Mode).

match_all([], [], _) --> [].
match_all([A|As], [B|Bs], Mode) --> match(Mode, A, B), match_all(As, Bs, Mode).

operand('$number'(Expression), Expression).
operand(Number, Number) :- number(Number).

comparison(Operator, A, B, Line) -->
    { reduce(A, Line, Left), reduce(B, Line, Right) },
    (   { number(Left), number(Right) }
    ->  { kb_numbers:compares(Operator, Left, Right) }
    ;   condition(compare, [Operator, Left, Right], [])
    ).

%!  reduce(+Expression, +Line, -Value) is det.
%
%   Value is a number, or [Operator|Operands] where it depends on an answer.

reduce(Expression, Line, _) :- var(Expression), !, fault(Line, unbound_number, []).
reduce(Expression, _, Value) :- operand(Expression, Value), !.
reduce(Expression, Line, Value) :- rewritten(Expression, Plain), !, reduce(Plain, Line, Value).
reduce(Expression, Line, Value) :-
    operator(Expression), !,
    Expression =.. [Operator|Arguments],
    findall(Operand, (lists:member(Argument, Arguments), reduce(Argument, Line, Operand)), Operands),
    (   lists:member(Symbolic, Operands), \+ number(Symbolic)
    ->  Value = [Operator|Operands],
        (   size(Value, 600, _, _) -> true ; fault(Line, long_formula, []) )
    ;   kb_numbers:operate(Operator, Operands, Value)
    ->  true
    ;   fault(Line, no_result, [Expression])
    ).
reduce(Expression, Line, _) :- fault(Line, not_arithmetic, [Expression]).

operator(_ + _).
operator(_ - _).
operator(_ * _).
operator(_ / _).
operator(min(_, _)).
operator(max(_, _)).
operator(abs(_)).
operator(sqrt(_)).
operator(floor(_)).
operator(truncate(_)).

rewritten(-A, 0 - A).
rewritten(+A, A).
rewritten(A // B, truncate(A / B)).
rewritten(A mod B, A - B * floor(A / B)).
rewritten(ceiling(A), -floor(-A)).
rewritten(round(A), truncate(A + max(-0.5, min(0.5, A)))).
rewritten(A ^ N, A ** N).
rewritten(A ** N, Product) :-
    integer(N), N >= 1, N =< 8,
    (   N =:= 1 -> Product = A ; M is N - 1, Product = A ** M * A ).

% Walking a term here, where steps are counted, makes it safe to hash or write in C, where they aren't.
measured(Term, Line, Symbolic) :- ( size(Term, 20_000, _, Symbolic) -> true ; fault(Line, endless, []) ).

size(Term, Room, Left, Symbolic) :-
    Room > 0,
    Less is Room - 1,
    (   compound(Term)
    ->  Term =.. [Name|Arguments],
        (   Name == '$number' -> Symbolic = true ; true ),
        sizes(Arguments, Less, Left, Symbolic)
    ;   Left = Less
    ).

sizes([], Left, Left, _).
sizes([Term|Terms], Room, Left, Symbolic) :- size(Term, Room, Less, Symbolic), sizes(Terms, Less, Left, Symbolic).

term_text(Term, Line, Text) :-
    measured(Term, Line, _),
    readable(Term, Readable),
    format(atom(Text), '~W', [Readable, [quoted(true), numbervars(true), spacing(next_argument)]]).

readable(Variable, '$VAR'('_')) :- var(Variable), !.
readable('$number'([value, Q]), Id) :- !, kb_clauses:question(Id, Q, _, _).
readable('$number'([Operator|Operands]), Term) :- !,
    findall(Part, (lists:member(Operand, Operands), readable('$number'(Operand), Part)), Parts),
    Term =.. [Operator|Parts].
readable('$number'(Number), Number) :- !.
readable(Term, Readable) :- Term =.. [Name|Arguments], readables(Arguments, Parts), Readable =.. [Name|Parts].

readables([], []).
readables([Term|Terms], [Part|Parts]) :- readable(Term, Part), readables(Terms, Parts).


                 /*******************************
                 *             NODES            *
                 *******************************/

condition(Op, Data, Parts) --> { intern([Op, Data, Parts], Id) }, [Id].

either(Bodies, Id) :-
    findall(Part, (lists:member(Body, Bodies), joined(all, Body, Part)), Parts),
    joined(any, Parts, Id).

joined(_, [Id], Id) :- !.
joined(Op, Parts, Id) :- intern([Op, [], Parts], Id).

intern(Node, Id) :-
    term_hash(Node, Hash),
    (   node(Hash, Node, Id)
    ->  true
    ;   nb_getval(kb_nodes, Id),
        Next is Id + 1,
        nb_setval(kb_nodes, Next),
        assertz(node(Hash, Node, Id))
    ).
