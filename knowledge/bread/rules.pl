% The references give the cause. These rules skip a question, rule causes out, and give advice.

assume(foamed, dont_know) :- no(tested_yeast).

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
exclude('missing salt') :- yes(salted).
exclude('cut too soon') :- no(cut_hot).

conflict("The dough can't have been both too sticky and too stiff.") :-
    (category('too much water') ; category('too much flour')), yes(sticky), yes(stiff).

advice(Text) :- category(Cause), remedy(Cause, Text).
advice("Buy fresh yeast, and keep the water lukewarm.") :- category('dead yeast'), yeast_harmed.
advice("Find a warmer spot, or allow more time.") :- category('under-proofed'), too_little_fermentation.
advice("Use less yeast, or let the dough rise in the fridge.") :- category('over-proofed'), too_much_fermentation.

remedy('dead yeast', "Test the yeast first: it should foam in warm water within ten minutes.").
remedy('under-proofed', "Bake when a dent made with a finger springs back slowly.").
remedy('over-proofed', "Bake sooner, before the dough has more than doubled.").
remedy('too much flour', "Weigh the flour, and add as little as you can while kneading.").
remedy('too much water', "Hold back a tenth of the water, and add it only if the dough needs it.").
remedy('too little kneading', "Knead until a piece stretches thin enough to let light through.").
remedy('missing salt', "Use about 2 g of salt for each 100 g of flour.").
remedy('oven too cool', "Heat the oven for half an hour, and check it with a thermometer.").
remedy('oven too hot', "Bake 20 degrees lower, and cover the top if it darkens early.").
remedy('cut too soon', "Let the loaf cool on a rack for an hour before you cut it.").
