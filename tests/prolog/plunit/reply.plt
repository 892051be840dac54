:- use_module(support).
:- programs([reply]).
:- begin_tests(reply).

test(failure_is_null, Json == null) :- reply(nth0(0, []), Json).
test(lists_nest, Json == '[1,[-2.5,[]],"a"]') :- reply(=([1, [-2.5, []], a]), Json).
test(a_compound_is_its_name_and_arguments, Json == '["ok",1,"2"]') :- reply(=(ok(1, '2')), Json).
test(quotes_backslashes_and_newlines_are_escaped, Json == '"\\u0022\\u005c\\u000a"') :- reply(=('"\\\n'), Json).
test(a_character_beyond_16_bits_is_a_surrogate_pair, Json == '"\\ud83d\\ude42"') :- reply(=('\x1f642\'), Json).

:- end_tests(reply).
