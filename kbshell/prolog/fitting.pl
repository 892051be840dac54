:- module(kb_fitting, [standing/4, holds/3, both/3, either/3, without/3, some/2]).

/** <module> Which references the answers fit, and which categories that leaves

A set of references, or of categories, is an integer with a bit for each. While questions are open, a set has two
bounds, Surely-Possibly: those that are in it however the rest is answered, and those that may be.

References are [Strict, Owned, Priorities, Naming, Tests]:

  - Strict is 1 if the references are a key, and otherwise 0.
  - Owned has the set of references of each category.
  - Priorities has the set of references of each priority, the first first.
  - Naming has, for each question, the set of those that name don't know as its answer.
  - Tests has [Met, Spared, Abnormal] for each question. For each of its states, the first two hold the set of
    references that it meets, and that it doesn't rule out. Abnormal lists the states that depart from normal.
*/

:- use_module(library(apply), [foldl/4]).

%!  standing(+References, +World, +Allowed, -Standing) is det.
%
%   Standing is standing(Fitting, Surviving, Eligible, whole(AnyFits, Obeyed, Departs)). The first three are bounds
%   of a set of categories: those with a reference that fits and is left, those that aren't ruled out, and those that
%   the scores choose among. The last three hold of all or none: a reference fits, one that is left names a given
%   don't-know, and an answer departs from normal. Allowed are the bounds of the categories that no rule excludes.

standing([Strict, Owned, Priorities, Naming, Tests], World, Allowed, Standing) :-
    Standing = standing(Fitting, Surviving, Eligible, whole(AnyFits, Obeyed, Departs)),
    each_bound(references_of(Owned), Allowed, Part),
    answered(Tests, World, Part-Part, Fits-Survives, Departs),
    some(Fits, AnyFits),
    each_bound(outranked(Priorities, Tests, Fits), Fits, Outranked),
    without(Fits, Outranked, Left),
    each_bound(categories_of(Owned), Left, Fitting),
    naming(Naming, 0, World, 0-0, Named),
    both(Left, Named, Heeding),
    some(Heeding, Obeyed),
    each_bound(categories_of(Owned), Survives, Spared),
    (   Strict =:= 1
    ->  Surviving = Spared,
        Eligible = Fitting
    ;   categories_of(Owned, -1, Referenced),
        Unreferenced is \Referenced,
        either(Spared, Unreferenced-Unreferenced, Remaining),
        both(Remaining, Allowed, Surviving),
        both(Surviving, Departs, Closest),
        without(Closest, AnyFits, Unfitted),
        either(Fitting, Unfitted, Surely-Possibly),
        unopposed(Owned, Fits, Closest, Unopposed),
        AtLeast is Surely \/ Unopposed,
        Eligible = AtLeast-Possibly
    ).

%!  holds(+Bounds, +Member, +Certainty) is semidet.

holds(Surely-_, Member, surely) :- Surely >> Member /\ 1 =:= 1.
holds(_-Possibly, Member, possibly) :- Possibly >> Member /\ 1 =:= 1.

% The references that fit and that survive, and whether an answer departs from normal. Where no question has a
% normal answer, any answers will do.
answered(Tests, World, Start, Passing, Departs) :-
    (   lists:member([_, _, [_|_]], Tests) -> Before = 0-0 ; Before = (-1)-(-1) ),
    answered(Tests, 0, World, Start, Passing, Before, Departs).

answered([], _, _, Passing, Passing, Departs, Departs).
answered([[Met, Spared, Abnormal]|Tests], Q, World, Fits0-Survives0, Passing, Departs0, Departs) :-
    kb_truth:effective(World, Q, Answer),
    (   kb_truth:skipped(World, Q, surely)
    ->  Fits-Survives = Fits0-Survives0
    ;   passing(Answer, Met, Fits0, Fits),
        passing(Answer, Spared, Survives0, Survives)
    ),
    departing(Answer, Abnormal, Own),
    either(Departs0, Own, Departs1),
    Next is Q + 1,
    answered(Tests, Next, World, Fits-Survives, Passing, Departs1, Departs).

passing(open, Sets, Surely0-Possibly, Surely-Possibly) :- !, foldl(intersection, Sets, Surely0, Surely).
passing([State, _], Sets, Before, After) :- lists:nth0(State, Sets, Set), both(Before, Set-Set, After).

departing(open, [_|_], 0-(-1)) :- !.
departing([State, _], Abnormal, (-1)-(-1)) :- memberchk(State, Abnormal), !.
departing(_, _, 0-0).

% The references that name a don't-know that was given.
naming([], _, _, Named, Named).
naming([Set|Sets], Q, World, Before, Named) :-
    (   ( Set =:= 0 ; kb_truth:skipped(World, Q, surely) ) -> Own = 0-0
    ;   kb_truth:effective(World, Q, Answer),
        (   Answer == open -> Own = 0-Set ; Answer = [0, _] -> Own = Set-Set ; Own = 0-0 )
    ),
    either(Before, Own, After),
    Next is Q + 1,
    naming(Sets, Next, World, After, Named).

% Whether or not its own references fit, a category is eligible where no other's can.
unopposed(Owned, _-Fits, Closest-_, Unopposed) :-
    categories_of(Owned, Fits, Opposing),
    (   Opposing =:= 0 -> Unopposed = Closest
    ;   popcount(Opposing) =:= 1 -> Unopposed is Closest /\ Opposing
    ;   Unopposed = 0
    ).


                 /*******************************
                 *          PRECEDENCE          *
                 *******************************/

% The contending references that give way to one of the Winners: by a later priority, or else by being wider.
outranked(Priorities, Tests, _-Contending, Winners, Losers) :-
    findall(Lost, (member_of(Winners, R), outranked_by(Priorities, Tests, Contending, R, Lost)), Sets),
    foldl(union, Sets, 0, Losers).

outranked_by([Peers|Later], Tests, Contending, R, Lost) :-
    (   Peers >> R /\ 1 =:= 1
    ->  Others is Peers /\ Contending /\ \(1 << R),
        wider(Tests, R, Others, 0, Wider),
        foldl(union, Later, Wider, Lost)
    ;   outranked_by(Later, Tests, Contending, R, Lost)
    ).

% Those of the Candidates that are met by every state that meets R, and by some other state too.
wider(Tests, _, Candidates, Roomier, Wider) :- ( Tests == [] ; Candidates =:= 0 ), !, Wider is Candidates /\ Roomier.
wider([[Met, _, _]|Tests], R, Candidates0, Roomier0, Wider) :-
    foldl(compared(R), Met, Candidates0-Roomier0, Candidates-Roomier),
    wider(Tests, R, Candidates, Roomier, Wider).

compared(R, Set, Candidates0-Roomier0, Candidates-Roomier) :-
    (   Set >> R /\ 1 =:= 1
    ->  Candidates is Candidates0 /\ Set, Roomier = Roomier0
    ;   Candidates = Candidates0, Roomier is Roomier0 \/ Set
    ).


                 /*******************************
                 *             SETS             *
                 *******************************/

member_of(Set, Member) :-
    Set > 0,
    Least is lsb(Set),
    (   Member = Least ; Rest is Set /\ (Set - 1), member_of(Rest, Member) ).

union(A, B, Union) :- Union is A \/ B.

intersection(A, B, Intersection) :- Intersection is A /\ B.

references_of([], _, 0).
references_of([Own|Owned], Categories, References) :-
    Rest is Categories >> 1,
    references_of(Owned, Rest, Others),
    (   Categories /\ 1 =:= 1 -> References is Own \/ Others ; References = Others ).

categories_of([], _, 0).
categories_of([Own|Owned], References, Categories) :-
    categories_of(Owned, References, Others),
    Categories is Others << 1 \/ sign(Own /\ References).

each_bound(Goal, Surely0-Possibly0, Surely-Possibly) :- call(Goal, Surely0, Surely), call(Goal, Possibly0, Possibly).

both(S1-P1, S2-P2, Surely-Possibly) :- Surely is S1 /\ S2, Possibly is P1 /\ P2.

either(S1-P1, S2-P2, Surely-Possibly) :- Surely is S1 \/ S2, Possibly is P1 \/ P2.

without(S1-P1, S2-P2, Surely-Possibly) :- Surely is S1 /\ \P2, Possibly is P1 /\ \S2.

% Everything if the set has a member, and otherwise nothing.
some(S-P, Surely-Possibly) :- Surely is -sign(S), Possibly is -sign(P).
