:- module(kb_prove, [forces/6, proofs/5, fitting/4]).

/** <module> The proof that a reason forces a verdict

Python finds the reason, and suggests where to split into cases. Nothing it says is trusted: this program
checks every case of every split, and bounds the lead over every rival itself.

A plan is [Q, Plans], with a plan for each answer in the domain of question Q. Or it splits no further, and is a plan for
the don't-knows, as in kb_results.
*/

%!  proofs(+Rules, +Answers, +Leaders, +Ids, -Steps) is det.
%
%   Steps justify the truth of the nodes Ids. See kb_truth:justified/3.

proofs(Rules, Answers, Leaders, Ids, Steps) :-
    context(Rules, Answers, Leaders, World),
    kb_truth:justified(World, Ids, Steps).

context([NodeList, AssumptionList], AnswerList, Leaders, World) :-
    compound_name_arguments(Nodes, nodes, NodeList),
    compound_name_arguments(Assumptions, assumptions, AssumptionList),
    compound_name_arguments(Answers, answers, AnswerList),
    kb_truth:world(Nodes, Assumptions, Answers, Leaders, World).

%!  fitting(+System, +Rules, +Answers, -Categories) is det.
%
%   Categories is [Fitting, RuledOut]: those with a reference that surely fits, and those surely ruled out.

fitting(System, Rules, Answers, [Fitting, RuledOut]) :-
    context(Rules, Answers, open, World),
    kb_results:standing(System, World, standing(Fits, Survives, _, _)),
    findall(C, (category(System, C), kb_fitting:holds(Fits, C, surely)), Fitting),
    findall(C, (category(System, C), \+ kb_fitting:holds(Survives, C, possibly)), RuledOut).

%!  forces(+System, +Rules, +Answers, +Leaders, +Plans, -Leads) is semidet.
%
%   However the open Answers are completed, Leaders are exactly the leading categories. Leads holds
%   [Rival, Points], the least lead over each rival, or `none` where rules or references keep the scores from mattering.
%
%   @arg System is [Count, Card, Concludes, Excludes, Domains, References, Tries]. Excludes holds [Category, Node], and
%   Concludes [Category, Node, Named], with the questions of which it tests `dont_know`. References are `none`, or as
%   kb_fitting has them. Tries is 1 if real answers are tried in place of don't-knows, and otherwise 0.
%   @arg Card is `none` or [Bias, Sizes, Points, Terms, Ranges]. Points has a list per category, which runs through
%   the states of each question in turn, and Sizes says how many states each has. Terms holds [Conditions, Points], and
%   a condition is [Q, States]. Ranges is 1 if a don't-know could have the points of any answer, and otherwise 0.
%   @arg Plans is [RulesPlan, Duels, Other]. Duels holds [Leader, Rival, Plan], and the duels that it lacks have Other.

forces(System, Rules, Answers, Leaders, [RulesPlan, Duels, Other], Leads) :-
    context(Rules, Answers, open, World),
    System = [Count, Card, _, _, Domains|_],
    cases(RulesPlan, Domains, World, rules_allow(System, Leaders), _),
    (   Leaders = [First|Others], Card \== none
    ->  Last is Count - 1,
        findall(Rival, (between(0, Last, Rival), Rival =\= First), Rivals),
        leads(Rivals, First, Others, Duels-Other, System, World, Leads),
        forall(lists:member(Tied, Others), duel(Tied, First, 0, Duels-Other, System, World, _))
    ;   Leads = []
    ).

leads([], _, _, _, _, _, []).
leads([Rival|Rivals], Leader, Tied, Duels, System, World, [[Rival, Lead]|Leads]) :-
    (   memberchk(Rival, Tied) -> Need = 0 ; Need = 1 ),
    duel(Leader, Rival, Need, Duels, System, World, Lead),
    leads(Rivals, Leader, Tied, Duels, System, World, Leads).

duel(Leader, Rival, Need, Duels-Other, System, World, Lead) :-
    System = [_, _, _, _, Domains|_],
    (   memberchk([Leader, Rival, Plan], Duels) -> true ; Plan = Other ),
    cases(Plan, Domains, World, stays_ahead(System, Leader, Rival, Need), Lead).

%!  cases(+Plan, +Domains, +World, :Claim, -Least) is semidet.
%
%   Claim holds in every case of Plan, and Least is the least of its results. Numbers sort before `none`.

cases(Plan, _, World, Claim, Least) :- Plan \= [_, _], !, once(call(Claim, World, Plan, Least)).
cases([Q, Plans], Domains, world(Nodes, Assumptions, Answers, Leaders, _), Claim, Least) :-
    lists:nth0(Q, Domains, Domain),
    Place is Q + 1,
    arg(Place, Answers, open),
    findall(Result,
            (   lists:nth0(N, Domain, Answer),
                lists:nth0(N, Plans, Plan),
                setarg(Place, Answers, Answer),
                kb_truth:world(Nodes, Assumptions, Answers, Leaders, Case),
                cases(Plan, Domains, Case, Claim, Result)
            ),
            Results),
    lists:same_length(Domain, Results),
    msort(Results, [Least|_]).


                 /*******************************
                 *             RULES            *
                 *******************************/

rules_allow(System, [], World, Plan, none) :- !,
    (   \+ ( kb_results:given(World, Q, Answer), Answer \= [0, _], \+ overridden(World, Q, surely) )
    ;   kb_results:clash(World, surely)
    ;   kb_results:prospects(System, World, Plan, prospects(Results, Common)),
        System = [Count, Card, _, _, _, References|_],
        (   Card-References == none-none -> Left = 0-Common ; Left = Results ),
        (   \+ ( category(System, C), kb_fitting:holds(Left, C, possibly) )
        ;   kb_fitting:holds(Results, Count, surely), \+ may_stay_undecided(System, World, possibly)
        )
    ).
rules_allow(System, Leaders, World, Plan, none) :-
    System = [Count, Card|_],
    once(( kb_results:given(World, Q, [State, _]), State > 0, \+ overridden(World, Q, _) )),
    \+ kb_results:clash(World, possibly),
    kb_results:prospects(System, World, Plan, prospects(Results, _)),
    forall(lists:member(Leader, Leaders), kb_fitting:holds(Results, Leader, surely)),
    ( Card \== none ; forall((category(System, C), kb_fitting:holds(Results, C, possibly)), memberchk(C, Leaders)) ),
    ( may_stay_undecided(System, World, surely) ; \+ kb_fitting:holds(Results, Count, possibly) ),
    ( Leaders = [_] ; Card \== none ; System = [_, _, _, _, _, [_|_]|_] ).

% There can be a verdict though some way is undecided, if an answer departs from normal. With rules only, none does.
may_stay_undecided(System, World, Certainty) :-
    kb_results:standing(System, World, standing(_, _, _, whole(_, _, Departs))),
    kb_fitting:holds(Departs, 0, Certainty).

overridden(World, Q, Certainty) :- kb_truth:skipped(World, Q, Certainty) ; kb_truth:assumed(World, Q, _, Certainty).

category([Count|_], C) :- Last is Count - 1, between(0, Last, C).


                 /*******************************
                 *            SCORES            *
                 *******************************/

stays_ahead(System, _, Rival, _, World, Plan, none) :-
    kb_results:prospects(System, World, Plan, prospects(Results, _)),
    \+ kb_fitting:holds(Results, Rival, possibly), !.
stays_ahead([_, [Bias, Sizes, Points, Terms, Ranges]|_], Leader, Rival, Need, World, _, Lead) :-
    own_and_rival(Bias, Leader, Rival, OwnBias, RivalBias),
    own_and_rival(Points, Leader, Rival, Own, Other),
    findall(Share, (lists:member(Term, Terms), share(Term, Leader, Rival, World, Share)), Shares),
    earned(Shares, held, OwnBias - RivalBias, Base),
    worst(Sizes, Own, Other, 0, World-Ranges, Shares, Base, Lead),
    Lead >= Need.

own_and_rival(List, Leader, Rival, Own, Other) :- lists:nth0(Leader, List, Own), lists:nth0(Rival, List, Other).

% A combination that holds counts in full. One that awaits a single answer is points for that answer. If it
% awaits several, a gain is dropped and a loss is shared among them, which can only lower the lead.
share([Conditions, Points], Leader, Rival, World, Key-Share) :-
    own_and_rival(Points, Leader, Rival, Own, Other),
    Gain is Own - Other, Gain =\= 0,
    awaited(Conditions, World, Awaited),
    length(Awaited, Count),
    (   Count =:= 0 -> Key = held ; lists:member([Q, States], Awaited), lists:member(State, States), Key = [Q, State] ),
    (   Count =< 1 -> Share = Gain ; Share is min(Gain, 0) div Count ).

awaited([], _, []).
awaited([[Q, States]|Conditions], World, Awaited) :-
    kb_truth:effective(World, Q, Answer),
    (   Answer == open -> Awaited = [[Q, States]|Rest] ; Answer = [State, _], memberchk(State, States), Awaited = Rest ),
    awaited(Conditions, World, Rest).

earned([], _, Start, Total) :- Total is Start.
earned([Key-Share|Shares], Wanted, Start, Total) :-
    (   Key == Wanted -> Next is Start + Share ; Next = Start ),
    earned(Shares, Wanted, Next, Total).

% Each given answer adds its own difference in points, and each open question the least that it could.
worst([], [], [], _, _, _, Lead, Lead).
worst([Size|Sizes], Own, Other, Q, World-Ranges, Shares, Before, Lead) :-
    kb_truth:effective(World, Q, Answer),
    (   Answer = [0, _], Ranges =:= 1, \+ kb_truth:skipped(World, Q, surely) -> true
    ;   Answer = [Given, _] -> true
    ;   true
    ),
    least(0, Size, Given, Q-Shares, Own-Other, Owns-Others, none, Points),
    After is Before + Points,
    Next is Q + 1,
    worst(Sizes, Owns, Others, Next, World-Ranges, Shares, After, Lead).

% The least difference among a question's states, or that of the Given one if it is bound.
least(Size, Size, _, _, Rest, Rest, Least, Least) :- !.
least(State, Size, Given, Q-Shares, [Own|Owns]-[Other|Others], Rest, Before, Least) :-
    (   nonvar(Given), Given =\= State
    ->  After = Before
    ;   (   Shares == [] -> Points is Own - Other ; earned(Shares, [Q, State], Own - Other, Points) ),
        (   Points @< Before -> After = Points ; After = Before )
    ),
    Next is State + 1,
    least(Next, Size, Given, Q-Shares, Owns-Others, Rest, After, Least).
