:- module(kb_clauses,
          [ with_rules/4, read_goal/3, rule/3, question/4, category/2, effect_head/1, lookup/4, fault/3 ]).

/** <module> Reading a rule file as data

A rule file is never consulted. Its terms are read, checked against the whitelist and kept as rule/3 facts
for the length of one call. A fault is thrown as fault(Line, Kind, Details), and Python words it.
*/

:- thread_local rule/3, question/4, category/2.
:- meta_predicate with_rules(+, +, +, 0).

%!  with_rules(+Text, +Questions, +Categories, :Goal) is semidet.
%
%   Run Goal with the checked clauses of Text in rule(Head, Body, Line).
%
%   @arg Questions holds [Id, Index, Kind, Options], where Options and Categories hold [Name, Index].

with_rules(Text, Questions, Categories, Goal) :-
    setup_call_cleanup(
        open_string(Text, In),
        (   forall(lists:member([Id, Q, Kind, Options], Questions), assertz(question(Id, Q, Kind, Options))),
            forall(lists:member([Name, C], Categories), assertz(category(Name, C))),
            read_clauses(In),
            forall(rule(Head, Body, Line), (check_head(Head, Line), check_body(Body, Line))),
            once(Goal)
        ),
        (   close(In),
            retractall(rule(_, _, _)),
            retractall(question(_, _, _, _)),
            retractall(category(_, _))
        )).

%!  read_goal(+Text, -Goal, -Names) is det.
%
%   Goal is the checked term in Text, whose variables are named in Names. Its faults are on line 0.

read_goal(Text, Goal, Names) :-
    setup_call_cleanup(open_string(Text, In), (next_term(In, Term, _, Names), next_term(In, More, _, _)), close(In)),
    (   More == end_of_file -> true ; fault(0, syntax, [only_one_goal_is_allowed]) ),
    plain(Term, 0, Goal),
    check_body(Goal, 0).

%!  fault(+Line, +Kind, +Details:list)

fault(Line, Kind, Terms) :-
    findall(Text, (lists:member(Term, Terms), as_text(Term, Text)), Details),
    throw(fault(Line, Kind, Details)).

as_text(Term, Term) :- atom(Term), !.
as_text(Term, Text) :-
    numbervars(Term, 0, _, [singletons(true)]),
    format(atom(Text), '~W', [Term, [quoted(true), numbervars(true), max_depth(8), spacing(next_argument)]]).

read_clauses(In) :-
    next_term(In, Term, Line, Names),
    (   Term == end_of_file, at_end_of_stream(In)
    ->  true
    ;   plain(Term, Line, Clause),
        (   nonvar(Clause), Clause = (Head :- Body) -> true ; Head = Clause, Body = true ),
        check_variables(Clause, Names, Line),
        assertz(rule(Head, Body, Line)),
        read_clauses(In)
    ).

% Asking for the quasi quotations keeps the reader from running their parsers.
next_term(In, Term, Line, Names) :-
    catch(read_term(In, Term, [ term_position(Position), variable_names(Names), double_quotes(atom),
                                quasi_quotations(Quotations), module(kb_clauses) ]),
          error(Error, Context),
          unreadable(Error, Context, In)),
    stream_position_data(line_count, Position, Line),
    (   Quotations == [] -> true ; fault(Line, forbidden, ['a quasi quotation']) ).

unreadable(syntax_error(What), stream(_, Line, _, _), _) :- !, fault(Line, syntax, [What]).
unreadable(Error, _, In) :- line_count(In, Line), fault(Line, syntax, [Error]).

% Deep terms overflow the C stack when they are stored. A list's length doesn't count.
plain(Term, Line, Plain) :- plain(Term, 1000, Line, Plain).

plain(_, 0, Line, _) :- !, fault(Line, too_deep, []).
plain(Term, _, _, Term) :- ( var(Term) ; atom(Term) ; Term == [] ), !.
plain(Number, _, Line, Plain) :-
    number(Number), !,
    (   kb_numbers:plain_number(Number, Plain) -> true ; fault(Line, huge_number, []) ).
plain([Item|Items], Room, Line, [Plain|Plains]) :- !,
    Less is Room - 1,
    plain(Item, Less, Line, Plain),
    plain(Items, Room, Line, Plains).
plain(Term, Room, Line, Plain) :-
    compound(Term), \+ is_dict(Term),
    compound_name_arguments(Term, Name, Arguments),
    Arguments \== [], atom(Name), Name \== '$number', !,
    plain(Arguments, Room, Line, Plains),
    Plain =.. [Name|Plains].
plain(Term, _, Line, _) :- fault(Line, forbidden, [Term]).

% yes(Leak) would quietly mean "yes to any question".
check_variables(Clause, Names, Line) :-
    term_singletons(Clause, Singletons),
    (   lists:member(Name = Variable, Names),
        lists:member(Singleton, Singletons), Singleton == Variable,
        folded(Name, Lower), atom_length(Lower, Length), Length > 1,
        known_name(Lower)
    ->  fault(Line, capital, [Name, Lower])
    ;   true
    ).

known_name(Name) :- question(Name, _, _, _).
known_name(Name) :- category(Name, _).
known_name(Name) :- question(_, _, choice, Options), memberchk([Name, _], Options).

%!  effect_head(?Head) is nondet.

effect_head(conclude(_)).
effect_head(exclude(_)).
effect_head(assume(_, _)).
effect_head(advice(_)).
effect_head(conflict(_)).

check_head(Head, Line) :- \+ callable(Head), !, fault(Line, not_a_rule, [Head]).
check_head(Head, Line) :- ( Head = (:- _) ; Head = (?- _) ; Head = (_ --> _) ; Head = (_ => _) ), !,
    fault(Line, directive, []).
check_head(Head, Line) :-
    (   built_in(Head) ; Head = _:_ ; Head = (_ -> _) ; Head == end_of_file ), !,
    functor(Head, Name, Arity),
    fault(Line, redefined, [Name/Arity]).
check_head(Head, Line) :-
    functor(Head, Name, Arity),
    ( effect_head(Effect) ; Effect = says(_, _) ),
    functor(Effect, Name, Wanted), Wanted =\= Arity, !,
    fault(Line, arity, [Name, Wanted]).
check_head(Head, Line) :- check_names(Head, Line).

check_body(Goal, Line) :- \+ callable(Goal), !, fault(Line, not_a_goal, [Goal]).
check_body((A, B), Line) :- !, check_body(A, Line), check_body(B, Line).
check_body((A ; B), Line) :- !, check_body(A, Line), check_body(B, Line).
check_body(\+ Goal, Line) :- !, check_body(Goal, Line).
check_body(at_least(_, Goals), Line) :- !,
    (   is_list(Goals)
    ->  forall(lists:member(Goal, Goals), check_body(Goal, Line))
    ;   fault(Line, goal_list, [])
    ).
check_body(Goal, Line) :- built_in(Goal), !, check_names(Goal, Line).
check_body(Goal, _) :- functor(Goal, Name, Arity), functor(Head, Name, Arity), rule(Head, _, _), !.
check_body(Goal, Line) :-
    functor(Goal, Name, Arity),
    (   current_predicate(system:Name/Arity) ; Name == (:) ), !,
    fault(Line, built_in, [Name, Arity]).
check_body(Goal, Line) :-
    functor(Goal, Name, Arity),
    findall(N/A, (( rule(Head, _, _) ; built_in(Head) ), functor(Head, N, A)), Known),
    (   question(Name, _, _, _) -> fault(Line, bare_question, [Name]) ; true ),
    fault(Line, unknown_predicate, [Name/Arity|Known]).

built_in(true).
built_in(fail).
built_in(false).
built_in((_, _)).
built_in((_ ; _)).
built_in(\+ _).
built_in(at_least(_, _)).
built_in(yes(_)).
built_in(no(_)).
built_in(dont_know(_)).
built_in(answer(_, _)).
built_in(value(_, _)).
built_in(category(_)).
built_in(member(_, _)).
built_in(length(_, _)).
built_in(_ is _).
built_in(_ = _).
built_in(_ \= _).
built_in(_ == _).
built_in(_ \== _).
built_in(_ < _).
built_in(_ > _).
built_in(_ =< _).
built_in(_ >= _).
built_in(_ =:= _).
built_in(_ =\= _).

% Names are checked here as well as when a rule runs, so that a rule which never runs is checked too.
check_names(Goal, Line) :-
    (   names(Goal, What, Name), nonvar(Name)
    ->  lookup(What, Name, Line, _),
        (   Goal = answer(_, Option), nonvar(Option) -> lookup(option(Name), Option, Line, _) ; true )
    ;   true
    ).

names(yes(Q), question('yes/no'), Q).
names(no(Q), question('yes/no'), Q).
names(dont_know(Q), question(_), Q).
names(answer(Q, _), question(choice), Q).
names(value(Q, _), question(number), Q).
names(assume(Q, _), question(_), Q).
names(category(C), category, C).
names(conclude(C), category, C).
names(exclude(C), category, C).

%!  lookup(+What, ?Name, +Line, -Index) is nondet.
%
%   Index is the position of a question(Kind), a category or an option(Id). An unbound Name runs through
%   them all, and one that doesn't exist is a fault. A yes/no question counts as a choice too.

lookup(What, Name, _, Index) :- var(Name), !, entry(What, Name, Index).
lookup(What, Name, _, Index) :- entry(What, Name, Index), !.
lookup(What, Name, _, Index) :-
    atomic(Name), folded(Name, Folded),
    entry(What, Known, Index), folded(Known, Folded), !.
lookup(question(_), Id, Line, _) :- question(Id, _, Kind, _), !, fault(Line, question_kind, [Id, Kind]).
lookup(What, Name, Line, _) :-
    findall(Known, entry(What, Known, _), Names),
    (   What = option(Id) -> Kind = option ; functor(What, Kind, _), Id = '' ),
    fault(Line, unknown_name, [Kind, Id, Name|Names]).

entry(question(Wanted), Id, Q) :-
    question(Id, Q, Kind, _),
    (   Wanted == choice -> Kind \== number ; Wanted = Kind ).
entry(category, Name, C) :- category(Name, C).
entry(option(Id), Name, State) :-
    (   question(Id, _, _, Options) -> true ; folded(Id, Folded), question(Folded, _, _, Options) ),
    lists:member([Name, State], Options).

folded(Name, Folded) :- kb_letters:folded(Name, Folded).
