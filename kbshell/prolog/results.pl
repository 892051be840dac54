:- module(kb_results, [standing/3, prospects/4, clash/2, given/3]).

/** <module> The results that rules and references give, whatever the don't-knows really are

Each choice of real answers in place of the don't-knows is a *way*. Its results are the category that a rule concludes,
or else the eligible ones. A set of results has a bit for each category, and above them one for "undecided": no rule
concludes and no reference fits. Sets have bounds, as in kb_fitting. System is as in kb_prove.
*/

:- use_module(library(apply), [foldl/4, foldl/5]).

%!  prospects(+System, +World, +Plan, -Prospects) is semidet.
%
%   Prospects is prospects(Results, Common). Results bounds those that some way gives, and no category outside the
%   set Common is a result of every way. It fails if Plan doesn't keep to the don't-knows.
%
%   @arg Plan is `none` or [tried, Cover, Examples]. Cover is `none`, or [Q, Covers] with a cover for each real answer
%   to Q. An example is a list of [Q, Answer].

prospects(System, World, Plan, Prospects) :-
    kb_truth:remembered(World, prospects, kb_results:fresh_prospects(System, World, Plan), Prospects).

fresh_prospects(System, World, Plan, prospects(Results, Common)) :-
    results(System, World, Own),
    Own = _-OwnPossibly,
    obeyed(System, World, Surely-Possibly),
    (   ( Surely =\= 0 ; \+ given(World, _, [0, _]) )
    ->  Results = Own, Common = OwnPossibly
    ;   tried(System, World, Plan, Found-NotRefuted, Shared),
        (   Possibly =:= 0
        ->  Results = Found-NotRefuted, Common = Shared
        ;   kb_fitting:both(Own, Found-0, AtLeast-_),
            AtMost is NotRefuted \/ OwnPossibly,
            Results = AtLeast-AtMost,
            Common is Shared \/ OwnPossibly
        )
    ).

tried(System, World, none, Results, Common) :- !, tried(System, World, [tried, none, [[]]], Results, Common).
tried(System, World, [tried, Cover, Examples], Found-NotRefuted, Common) :-
    covered(Cover, System, World, [], NotRefuted),
    foldl(example(System, World), Examples, 0-NotRefuted, Found-Common).

example(System, World, Example, Found0-Common0, Found-Common) :-
    forall(lists:member([_, Answer], Example), ( Answer = [State, _], State > 0 )),
    way(System, World, Example, Surely-Possibly),
    Found is Found0 \/ Surely,
    Common is Common0 /\ Possibly.

covered(none, System, World, Chosen, Possibly) :- !, way(System, World, Chosen, _-Possibly).
covered([Q, Covers], System, World, Chosen, Possibly) :-
    System = [_, _, _, _, Domains|_],
    \+ memberchk([Q, _], Chosen),
    lists:nth0(Q, Domains, Domain),
    once(lists:append(Real, [[0, _]], Domain)),
    foldl(covered_case(System, World, Q, Chosen), Real, Covers, 0, Possibly).

covered_case(System, World, Q, Chosen, Answer, Cover, Before, After) :-
    covered(Cover, System, World, [[Q, Answer]|Chosen], Possibly),
    After is Before \/ Possibly.

% The results with the Chosen answers in place of some don't-knows, and the other don't-knows open.
way(System, World, Chosen, Results) :-
    World = world(Nodes, Assumptions, _, Leaders, _),
    forall(lists:member([Q, _], Chosen), ( Place is Q + 1, arg(3, World, All), arg(Place, All, [0, _]) )),
    findall(Answer, (given(World, Q, Given), in_place(Given, Q, Chosen, Answer)), List),
    compound_name_arguments(Answers, answers, List),
    kb_truth:world(Nodes, Assumptions, Answers, Leaders, Way),
    results(System, Way, Results).

in_place([0, _], Q, Chosen, tried(Answer)) :- !, ( memberchk([Q, Real], Chosen) -> Answer = Real ; Answer = open ).
in_place(Answer, _, _, Answer).


                 /*******************************
                 *        ONE ANSWER SET        *
                 *******************************/

results(System, World, Results) :-
    System = [Count, _, Concludes|_],
    standing(System, World, standing(_, _, Eligible, whole(AnyFits, _, _))),
    first_conclusions(Concludes, World, Firsts, Concluded),
    foldl(with_category, Firsts, 0, Given),
    (   Given =:= 0 -> Unopposed = -1 ; popcount(Given) =:= 1 -> Unopposed = Given ; Unopposed = 0 ),
    Eligible = Surely-Possibly,
    Concluded = IsConcluded-_,
    AtLeast is Unopposed /\ (IsConcluded \/ Surely),
    AtMost is Given \/ (Possibly /\ \IsConcluded),
    (   clash(World, surely) -> Clash = (-1)-(-1) ; clash(World, possibly) -> Clash = 0-(-1) ; Clash = 0-0 ),
    kb_fitting:without(AtLeast-AtMost, Clash, Categories),
    kb_fitting:either(Concluded, AnyFits, Logical),
    kb_fitting:without(Logical, Clash, Decided),
    Bit is 1 << Count,
    kb_fitting:without(Bit-Bit, Decided, Undecided),
    kb_fitting:either(Categories, Undecided, Results).

with_category([C|_], Before, After) :- After is Before \/ (1 << C).

% The conclusions that may be the first true one, and whether any is true: all or none.
first_conclusions([], _, [], 0-0).
first_conclusions([Conclusion|Later], World, Firsts, Concluded) :-
    Conclusion = [_, Id, _],
    kb_truth:truth(World, Id, Low, High),
    (   Low =:= 2 -> Firsts = [Conclusion], Concluded = (-1)-(-1)
    ;   High =:= 2 -> Firsts = [Conclusion|Rest], first_conclusions(Later, World, Rest, Surely-_), Concluded = Surely-(-1)
    ;   first_conclusions(Later, World, Firsts, Concluded)
    ).

% Whether the don't-knows are taken as they stand: all or none. They are where the rule or reference that decides
% names one of them, and in a system that tries none.
obeyed([_, _, _, _, _, _, 0], _, (-1)-(-1)) :- !.
obeyed(System, World, Obeyed) :-
    System = [_, _, Concludes|_],
    standing(System, World, standing(_, _, _, whole(_, ByReference, _))),
    first_conclusions(Concludes, World, Firsts, Concluded),
    (   Firsts = [Only], Concluded = (-1)-_, names(World, Only, [0, _]) -> ByRule = (-1)-(-1)
    ;   lists:member(First, Firsts), ( names(World, First, [0, _]) ; names(World, First, open) ) -> ByRule = 0-(-1)
    ;   ByRule = 0-0
    ),
    kb_fitting:without(ByReference, Concluded, Unconcluded),
    kb_fitting:either(ByRule, Unconcluded, Obeyed).

names(World, [_, _, Named], Answer) :- lists:member(Q, Named), kb_truth:effective(World, Q, Own), Own = Answer.

%!  standing(+System, +World, -Standing) is det.
%
%   As in kb_fitting, also where there are no references. With rules only, no category is eligible.

standing(System, World, Standing) :-
    kb_truth:remembered(World, standing, kb_results:fresh_standing(System, World), Standing).

fresh_standing([Count, Card, _, Excludes, _, References|_], World, Standing) :-
    All is (1 << Count) - 1,
    foldl(not_excluded(World), Excludes, All-All, Allowed),
    (   References \== none -> kb_fitting:standing(References, World, Allowed, Standing)
    ;   Card \== none -> Standing = standing(0-0, Allowed, Allowed, whole(0-0, 0-0, (-1)-(-1)))
    ;   Standing = standing(0-0, Allowed, 0-0, whole(0-0, 0-0, 0-0))
    ).

not_excluded(World, [C, Id], Surely0-Possibly0, Surely-Possibly) :-
    kb_truth:truth(World, Id, Low, High),
    (   High =:= 2 -> Surely is Surely0 /\ \(1 << C) ; Surely = Surely0 ),
    (   Low =:= 2 -> Possibly is Possibly0 /\ \(1 << C) ; Possibly = Possibly0 ).

%!  given(+World, ?Q, ?Answer) is nondet.

given(world(_, _, Answers, _, _), Q, Answer) :- arg(Place, Answers, Answer), Q is Place - 1.

%!  clash(+World, ?Certainty) is semidet.
%
%   Rules assume different answers to one question: `surely`, or else at least `possibly`.

clash(World, Certainty) :-
    (   Certainty == surely -> Counted = surely ; true ),
    given(World, Q, _),
    findall(Answer, kb_truth:assumed(World, Q, Answer, Counted), [_, _|_]), !.
