:- module(kb_prove, [forces/6, proofs/5, fitting/4]).

/** <module> The proof that a reason forces a verdict

Python finds the reason, and suggests where to split into cases. Nothing it says is trusted: this program
checks every case of every split, and bounds the lead over every rival itself.

A plan is `none`, or [Q, Plans] with a plan for each answer in the domain of question Q.
*/

:- use_module(library(apply), [foldl/4]).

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
    standing(System, World, standing(Fits, Survives, _)),
    findall(C, (category(System, C), kb_fitting:holds(Fits, C, surely)), Fitting),
    findall(C, (category(System, C), \+ kb_fitting:holds(Survives, C, possibly)), RuledOut).

%!  forces(+System, +Rules, +Answers, +Leaders, +Plans, -Leads) is semidet.
%
%   However the open Answers are completed, Leaders are exactly the leading categories. Leads holds
%   [Rival, Points], the least lead over each rival, or `none` where rules or references keep the scores from mattering.
%
%   @arg System is [Count, Card, Concludes, Excludes, Domains, References]. Concludes and Excludes hold
%   [Category, Node]. References are `none`, or as kb_fitting has them.
%   @arg Card is `none` or [Bias, Sizes, Points, Terms]. Points has a list per category, which runs through
%   the states of each question in turn, and Sizes says how many states each has.
%   @arg Plans is [RulesPlan, Duels], where Duels holds [Leader, Rival, Plan] for the duels that need one.

forces(System, Rules, Answers, Leaders, [RulesPlan, Duels], Leads) :-
    context(Rules, Answers, open, World),
    System = [Count, Card, _, _, Domains, _],
    cases(RulesPlan, Domains, World, rules_allow(System, Leaders), _),
    (   Leaders = [First|Others], Card \== none
    ->  Last is Count - 1,
        findall(Rival, (between(0, Last, Rival), Rival =\= First), Rivals),
        leads(Rivals, First, Others, Duels, System, World, Leads),
        forall(lists:member(Tied, Others), duel(Tied, First, 0, Duels, System, World, _))
    ;   Leads = []
    ).

leads([], _, _, _, _, _, []).
leads([Rival|Rivals], Leader, Tied, Duels, System, World, [[Rival, Lead]|Leads]) :-
    (   memberchk(Rival, Tied) -> Need = 0 ; Need = 1 ),
    duel(Leader, Rival, Need, Duels, System, World, Lead),
    leads(Rivals, Leader, Tied, Duels, System, World, Leads).

duel(Leader, Rival, Need, Duels, System, World, Lead) :-
    System = [_, _, _, _, Domains, _],
    (   memberchk([Leader, Rival, Plan], Duels) -> true ; Plan = none ),
    cases(Plan, Domains, World, stays_ahead(System, Leader, Rival, Need), Lead).

%!  cases(+Plan, +Domains, +World, :Claim, -Least) is semidet.
%
%   Claim holds in every case of Plan, and Least is the least of its results. Numbers sort before `none`.

cases(none, _, World, Claim, Least) :- !, once(call(Claim, World, Least)).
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

rules_allow(System, [], World, none) :- !,
    System = [_, _, Concludes|_],
    (   \+ ( given(World, Q, Answer), Answer \= [0, _], \+ overridden(World, Q, surely) )
    ;   clash(World, surely)
    ;   \+ fires(World, Concludes, _, possibly),
        \+ ( category(System, C), eligible(System, World, C, possibly) )
    ).
rules_allow(System, Leaders, World, none) :-
    System = [_, Card, Concludes|_],
    once(( given(World, Q, [State, _]), State > 0, \+ overridden(World, Q, _) )),
    \+ clash(World, _),
    concludes_only(Concludes, Leaders, World, Concluded),
    (   Concluded == true
    ;   forall(lists:member(Leader, Leaders), eligible(System, World, Leader, surely)),
        ( Card \== none ; forall((category(System, C), eligible(System, World, C, possibly)), memberchk(C, Leaders)) )
    ).

overridden(World, Q, Certainty) :- kb_truth:skipped(World, Q, Certainty) ; kb_truth:assumed(World, Q, _, Certainty).

category([Count|_], C) :- Last is Count - 1, between(0, Last, C).

% The scores choose among the eligible categories. Without scores, those are the result.
eligible(System, World, C, Certainty) :-
    standing(System, World, standing(_, _, Eligible)),
    kb_fitting:holds(Eligible, C, Certainty).

standing(System, World, Standing) :-
    kb_truth:remembered(World, standing, kb_prove:fresh_standing(System, World), Standing).

fresh_standing([Count, Card, _, Excludes, _, References], World, Standing) :-
    All is (1 << Count) - 1,
    foldl(not_excluded(World), Excludes, All-All, Allowed),
    (   References \== none -> kb_fitting:standing(References, World, Allowed, Standing)
    ;   Card \== none -> Standing = standing(0-0, Allowed, Allowed)
    ;   Standing = standing(0-0, Allowed, 0-0)
    ).

not_excluded(World, [C, Id], Surely0-Possibly0, Surely-Possibly) :-
    kb_truth:truth(World, Id, Low, High),
    (   High =:= 2 -> Surely is Surely0 /\ \(1 << C) ; Surely = Surely0 ),
    (   Low =:= 2 -> Possibly is Possibly0 /\ \(1 << C) ; Possibly = Possibly0 ).

concludes_only([], _, _, false).
concludes_only([[C, Id]|Concludes], Leaders, World, Concluded) :-
    kb_truth:truth(World, Id, Low, High),
    (   High =:= 2 -> Leaders == [C] ; true ),
    (   Low =:= 2 -> Concluded = true ; concludes_only(Concludes, Leaders, World, Concluded) ).

given(world(_, _, Answers, _, _), Q, Answer) :- arg(Place, Answers, Answer), Q is Place - 1.

clash(World, Certainty) :-
    given(World, Q, _),
    findall(Answer, kb_truth:assumed(World, Q, Answer, Certainty), [_, _|_]), !.

fires(World, Effects, C, Certainty) :-
    lists:member([C, Id], Effects),
    kb_truth:truth(World, Id, Low, High),
    (   Certainty == surely -> Low =:= 2 ; High =:= 2 ), !.


                 /*******************************
                 *            SCORES            *
                 *******************************/

stays_ahead(System, _, Rival, _, World, none) :-
    System = [_, _, Concludes|_],
    ( fires(World, Concludes, _, surely) ; \+ eligible(System, World, Rival, possibly) ), !.
stays_ahead([_, [Bias, Sizes, Points, Terms]|_], Leader, Rival, Need, World, Lead) :-
    own_and_rival(Bias, Leader, Rival, OwnBias, RivalBias),
    own_and_rival(Points, Leader, Rival, Own, Other),
    findall(Share, (lists:member(Term, Terms), share(Term, Leader, Rival, World, Share)), Shares),
    earned(Shares, held, OwnBias - RivalBias, Base),
    worst(Sizes, Own, Other, 0, World, Shares, Base, Lead),
    Lead >= Need.

own_and_rival(List, Leader, Rival, Own, Other) :- lists:nth0(Leader, List, Own), lists:nth0(Rival, List, Other).

% A combination that holds counts in full. One that awaits a single answer is points for that answer. If it
% awaits several, a gain is dropped and a loss is shared among them, which can only lower the lead.
share([Conditions, Points], Leader, Rival, World, Key-Share) :-
    own_and_rival(Points, Leader, Rival, Own, Other),
    Gain is Own - Other, Gain =\= 0,
    awaited(Conditions, World, Awaited),
    length(Awaited, Count),
    (   Count =:= 0 -> Key = held ; lists:member(Key, Awaited) ),
    (   Count =< 1 -> Share = Gain ; Share is min(Gain, 0) div Count ).

awaited([], _, []).
awaited([[Q, State]|Conditions], World, Awaited) :-
    kb_truth:effective(World, Q, Answer),
    (   Answer == open -> Awaited = [[Q, State]|Rest] ; Answer = [State, _], Awaited = Rest ),
    awaited(Conditions, World, Rest).

earned([], _, Start, Total) :- Total is Start.
earned([Key-Share|Shares], Wanted, Start, Total) :-
    (   Key == Wanted -> Next is Start + Share ; Next = Start ),
    earned(Shares, Wanted, Next, Total).

% Each given answer adds its own difference in points, and each open question the least that it could.
worst([], [], [], _, _, _, Lead, Lead).
worst([Size|Sizes], Own, Other, Q, World, Shares, Before, Lead) :-
    kb_truth:effective(World, Q, Answer),
    (   Answer = [Given, _] -> true ; true ),
    least(0, Size, Given, Q-Shares, Own-Other, Owns-Others, none, Points),
    After is Before + Points,
    Next is Q + 1,
    worst(Sizes, Owns, Others, Next, World, Shares, After, Lead).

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
