:- module(kb_truth, [world/5, truth/4, effective/3, assumed/4, skipped/3, remembered/4, justified/3]).

/** <module> Three-valued truth of ground rules, with proofs

False is 0, unknown 1 and true 2. While questions are open, a condition has a lowest and a highest value.
An answer is `open` or [State, Number], where state 0 is don't know. Either kind may be tried(Answer) in place of a
don't-know. Positions count from 0, as in Python.
*/

%!  world(+Nodes:compound, +Assumptions:compound, +Answers:compound, +Leaders, -World) is det.
%
%   @arg Assumptions holds, per question, an [Answer, Nodes] for each answer that rules may assume, and an
%   [only_if, [Premise, States]] for each question that must be in one of those states for this one to apply.
%   @arg Leaders is the list of leading categories, or `open`.

world(Nodes, Assumptions, Answers, Leaders, world(Nodes, Assumptions, Answers, Leaders, Memo)) :-
    compound_name_arity(Nodes, _, Count),
    compound_name_arity(Answers, _, Questions),
    Size is Count + Questions + 2,
    compound_name_arity(Memo, memo, Size).

%!  remembered(+World, +Key, :Goal, -Value) is det.
%
%   Goal gives Value, and is called once in a world. Key is question(Q), `standing` or `prospects`.

remembered(world(Nodes, _, _, _, Memo), Key, Goal, Value) :-
    compound_name_arity(Nodes, _, Count),
    (   Key = question(Q) -> Place is Count + Q + 3 ; Key == standing -> Place is Count + 1 ; Place is Count + 2 ),
    arg(Place, Memo, Known),
    (   nonvar(Known) -> Value = Known ; once(call(Goal, Found)), nb_setarg(Place, Memo, Found), Value = Found ).

at(Index, Compound, Item) :- Place is Index + 1, arg(Place, Compound, Item).

%!  truth(+World, +Id, -Low, -High) is det.

truth(World, Id, Low, High) :-
    World = world(Nodes, _, _, _, Memo),
    Place is Id + 1,
    arg(Place, Memo, Known),
    (   nonvar(Known)
    ->  Known = Low-High
    ;   arg(Place, Nodes, [Op, Data, Parts]),
        once(node_truth(Op, Data, Parts, World, Least, Most)),
        nb_setarg(Place, Memo, Least-Most),
        Low-High = Least-Most
    ).

node_truth(not, _, [Part], World, Low, High) :- truth(World, Part, L, H), Low is 2 - H, High is 2 - L.
node_truth(answer, [Q, Wanted], _, World, Low, High) :-
    effective(World, Q, Answer),
    (   Answer == open -> Low-High = 0-2
    ;   Answer = [0, _] -> Low-High = 1-1
    ;   exactly(Answer = [Wanted, _], Low, High)
    ).
node_truth(dont_know, [Q], _, World, Low, High) :-
    effective(World, Q, Answer),
    World = world(_, _, Answers, _, _),
    (   at(Q, Answers, tried(_)), \+ assumed(World, Q, _, _) -> Low-High = 2-2
    ;   Answer == open -> Low-High = 0-2
    ;   exactly(Answer = [0, _], Low, High)
    ).
node_truth(known, [Q], _, World, Low, High) :-
    effective(World, Q, Answer),
    (   Answer == open -> Low-High = 1-2 ; Answer = [0, _] -> Low-High = 1-1 ; Low-High = 2-2 ).
node_truth(compare, [Operator, A, B], _, World, Low, High) :-
    values([A, B], World, Values),
    (   lacking(Values, Lack)
    ->  (   Lack == open -> Low-High = 0-2 ; Low-High = 1-1 )
    ;   Values = [Left, Right],
        exactly(kb_numbers:compares(Operator, Left, Right), Low, High)
    ).
node_truth(category, [C], _, world(_, _, _, Leaders, _), Low, High) :-
    (   Leaders == open -> Low-High = 0-2
    ;   Leaders == [C] -> Low-High = 2-2
    ;   ( Leaders == [] ; memberchk(C, Leaders) ) -> Low-High = 1-1
    ;   Low-High = 0-0
    ).
node_truth(Op, Data, Parts, World, Low, High) :-
    needed(Op, Data, Parts, Count),
    truths(Parts, World, Lows, Highs),
    nth_best(Count, Lows, Low),
    nth_best(Count, Highs, High).

% "All", "any" and "at least" are one connective: the value of the Nth truest part.
needed(all, _, Parts, Count) :- length(Parts, Count).
needed(rule, _, Parts, Count) :- length(Parts, Count).
needed(any, _, _, 1).
needed(finding, _, _, 1).
needed(at_least, [Count], _, Count).

nth_best(0, _, 2) :- !.
nth_best(N, Values, Value) :- sort(0, @>=, Values, Sorted), ( lists:nth1(N, Sorted, Value) -> true ; Value = 0 ).

truths([], _, [], []).
truths([Id|Ids], World, [Low|Lows], [High|Highs]) :- truth(World, Id, Low, High), truths(Ids, World, Lows, Highs).

exactly(Goal, Value, Value) :- ( call(Goal) -> Value = 2 ; Value = 0 ).

% An expression's value is a number, or says what it lacks: `unknown`, `open`, or `undefined`.
value(Number, _, Number) :- number(Number), !.
value([value, Q], World, Value) :- !,
    effective(World, Q, Answer),
    (   Answer == open -> Value = open ; Answer = [0, _] -> Value = unknown ; Answer = [_, Value] ).
value([Operator|Operands], World, Value) :-
    values(Operands, World, Values),
    (   lacking(Values, Value) -> true
    ;   kb_numbers:operate(Operator, Values, Value) -> true
    ;   Value = undefined
    ).

values([], _, []).
values([Expression|Expressions], World, [Value|Values]) :-
    value(Expression, World, Value),
    values(Expressions, World, Values).

lacking(Values, Lack) :- lists:member(Lack, [unknown, open, undefined]), memberchk(Lack, Values), !.

%!  assumed(+World, +Q, -Answer, -Certainty) is nondet.
%
%   A rule gives question Q this Answer, `surely` or `possibly`.

assumed(World, Q, Answer, Certainty) :-
    World = world(_, Assumptions, _, _, _),
    at(Q, Assumptions, Choices),
    lists:member([Answer, Ids], Choices),
    Answer \== only_if,
    truths(Ids, World, Lows, Highs),
    (   memberchk(2, Lows) -> Certainty = surely ; memberchk(2, Highs), Certainty = possibly ).

%!  skipped(+World, +Q, ?Certainty) is semidet.
%
%   Question Q doesn't apply, `surely` or `possibly`.

skipped(World, Q, Certainty) :-
    World = world(_, Assumptions, _, _, _),
    at(Q, Assumptions, Choices),
    memberchk([only_if, _], Choices),
    remembered(World, question(Q), unmet(World, Choices), Found),
    Found \== no,
    Certainty = Found.

unmet(World, Choices, surely) :-
    lists:member([only_if, [Premise, States]], Choices),
    (   skipped(World, Premise, surely) ; effective(World, Premise, [State, _]), \+ memberchk(State, States) ).
unmet(World, Choices, possibly) :- lists:member([only_if, [Premise, _]], Choices), effective(World, Premise, open).
unmet(_, _, no).

%!  effective(+World, +Q, -Answer) is det.
%
%   The answer that counts: an assumed one overrides the given one, and one that doesn't apply is don't know.

effective(World, Q, Answer) :-
    World = world(_, Assumptions, Answers, _, _),
    Place is Q + 1,
    (   arg(Place, Assumptions, []) -> standing_in(Place, Answers, Answer)
    ;   skipped(World, Q, Skipped)
    ->  (   Skipped == surely -> Answer = [0, none] ; Answer = open )
    ;   assumed(World, Q, Assumed, Certainty)
    ->  (   Certainty == surely -> Answer = Assumed ; Answer = open )
    ;   standing_in(Place, Answers, Answer)
    ).

standing_in(Place, Answers, Answer) :-
    arg(Place, Answers, Given),
    (   Given = tried(Tried) -> Answer = Tried ; Answer = Given ).

%!  justified(+World, +Ids, -Steps) is det.
%
%   Steps holds [Id, Status, Grounds] for Ids and all that their status rests on, each node once.

justified(World, Ids, Steps) :-
    World = world(Nodes, _, _, _, _),
    compound_name_arity(Nodes, _, Count),
    compound_name_arity(Seen, seen, Count),
    steps(Ids, World, Seen, Steps, []).

steps([], _, _) --> [].
steps([Id|Ids], World, Seen) -->
    { at(Id, Seen, Mark) },
    (   { Mark == seen }
    ->  []
    ;   { Mark = seen, status(World, Id, Status), grounds(World, Id, Status, Grounds) },
        [[Id, Status, Grounds]],
        steps(Grounds, World, Seen)
    ),
    steps(Ids, World, Seen).

status(World, Id, Status) :-
    truth(World, Id, Low, High),
    (   Low =:= 2 -> Status = true ; High =:= 2 -> Status = open ; High =:= 1 -> Status = unknown ; Status = false ).

grounds(World, Id, Status, Grounds) :-
    World = world(Nodes, _, _, _, _),
    at(Id, Nodes, [Op, Data, Parts]),
    (   needed(Op, Data, Parts, Count)
    ->  findall(Part, (lists:member(Part, Parts), status(World, Part, Own), bears_on(Status, Own)), All),
        (   Status == true -> length(Grounds, Count), lists:append(Grounds, _, All) ; Grounds = All )
    ;   Grounds = Parts
    ).

bears_on(Status, Status) :- !.
bears_on(open, unknown).
bears_on(unknown, open).
