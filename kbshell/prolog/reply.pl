:- module(kb_reply, [reply/2]).

/** <module> Results for Python

library(http/json) takes longer to load than all of kbshell's Prolog, and results are only lists, numbers
and text.
*/

%!  reply(:Goal, -Json:atom) is det.
%
%   Json is the result of call(Goal, Result) in ASCII, or null if Goal fails. A compound is written as the
%   list of its name and arguments.

reply(Goal, Json) :-
    (   call(Goal, Result)
    ->  with_output_to(atom(Json), json(Result))
    ;   Json = null
    ).

json(Number) :- number(Number), !, write(Number).
json([]) :- !, write([]).
json([First|Rest]) :- !, put_char('['), json(First), items(Rest), put_char(']').
json(Compound) :- compound(Compound), !, Compound =.. List, json(List).
json(Text) :- atom_codes(Text, Codes), put_char('"'), characters(Codes), put_char('"').

items([]).
items([Item|Items]) :- put_char(','), json(Item), items(Items).

characters([]).
characters([Code|Codes]) :- character(Code), characters(Codes).

character(Code) :- Code >= 0x20, Code < 0x7f, Code =\= 0'", Code =\= 0'\\, !, put_code(Code).
character(Code) :- Code < 0x10000, !, escape(Code).
character(Code) :-
    High is 0xd800 + ((Code - 0x10000) >> 10),
    Low is 0xdc00 + (Code /\ 0x3ff),
    escape(High),
    escape(Low).

escape(Code) :- format('\\u~|~`0t~16r~4+', [Code]).
