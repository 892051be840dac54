% The references give the cause. These rules settle dead yeast, notice a contradiction, and add advice.

% What the answers show.
cold_room :- value(room, Degrees), Degrees < 18.
warm_room :- value(room, Degrees), Degrees >= 27.
short_rise :- value(hours, Hours), Hours < 1.5.
long_rise :- value(hours, Hours), Hours >= 4.
yeast_worked :- yes(rose_in_bowl) ; yes(foamed).
yeast_harmed :- yes(hot_water) ; yes(old_yeast).

% What follows from that.
too_little_fermentation :- cold_room ; short_rise.
too_much_fermentation :- at_least(2, [warm_room, long_rise, yes(boozy)]).

says(cold_room, "the room was cold").
says(warm_room, "the room was very warm").
says(short_rise, "the rise was short").
says(long_rise, "the rise was long").
says(yeast_worked, "the yeast was alive").
says(yeast_harmed, "the yeast may have been harmed").
says(too_little_fermentation, "the dough had little chance to ferment").
says(too_much_fermentation, "the dough fermented a great deal").

conclude('dead yeast') :- yes(tested_yeast), no(foamed), no(rose_in_bowl).
exclude('dead yeast') :- yeast_worked.

conflict("The dough can't have been both too sticky and too stiff.") :-
    (category('too much water') ; category('too much flour')), yes(sticky), yes(stiff).

advice("Buy fresh yeast, and keep the water lukewarm.") :- category('dead yeast'), yeast_harmed.
advice("Find a warmer spot, or allow more time.") :- category('under-proofed'), too_little_fermentation.
advice("Use less yeast, or let the dough rise in the fridge.") :- category('over-proofed'), too_much_fermentation.
