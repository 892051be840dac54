:- module(kb_numbers, [plain_number/2, operate/3, compares/3]).

/** <module> The arithmetic of rules

Every number is a finite double, so no operation takes long, and numpy gets the same results.
*/

%!  plain_number(+Number, -Plain) is semidet.
%
%   Plain is Number as a double, or as an integer if it is whole, so that 5 and 5.0 unify. Fails if Number
%   is no finite double.

plain_number(Number, Plain) :-
    catch(Float is float(Number), error(_, _), fail),
    abs(Float) < inf,
    (   abs(Float) < 9.0e15, Float =:= float_integer_part(Float)
    ->  Plain is integer(Float)
    ;   Plain = Float
    ).

%!  operate(+Operator, +Operands:list(number), -Result) is semidet.
%
%   Fails where there is no finite result, as for a division by zero.

operate(Operator, Operands, Result) :-
    floats(Operands, Floats),
    Expression =.. [Operator|Floats],
    catch(Value is Expression, error(evaluation_error(_), _), fail),
    plain_number(Value, Result).

floats([], []).
floats([Number|Numbers], [Float|Floats]) :- Float is float(Number), floats(Numbers, Floats).

%!  compares(+Operator, +Left, +Right) is semidet.

compares(<, Left, Right) :- Left < Right.
compares(=<, Left, Right) :- Left =< Right.
compares(=:=, Left, Right) :- Left =:= Right.
