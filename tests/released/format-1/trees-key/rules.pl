% An identification key. The first conclude rule that is true gives the verdict.

conifer :- yes(needles).
broadleaf :- no(needles).
bundled_conifer :- conifer, yes(bundled).
single_needled :- conifer, no(bundled).
divided_leaf :- broadleaf, yes(compound).
feathered_leaf :- divided_leaf, no(fanned).
simple_leaf(Edge) :- broadleaf, no(compound), answer(edge, Edge).

says(conifer, "it is a conifer").
says(broadleaf, "it is a broadleaved tree").
says(bundled_conifer, "its needles are bundled").
says(single_needled, "its needles stand singly").
says(divided_leaf, "its leaves are compound").
says(feathered_leaf, "its leaflets stand in two rows, like a feather").
says(simple_leaf(lobed), "it has simple, lobed leaves").
says(simple_leaf(toothed), "it has simple, toothed leaves").
says(simple_leaf('smooth or wavy'), "it has simple leaves without teeth").

conclude(pine) :- bundled_conifer, value(bundle, Needles), Needles < 6.
conclude(larch) :- bundled_conifer, value(bundle, Needles), Needles >= 6.
conclude(fir) :- single_needled, yes(flat_needles).
conclude(spruce) :- single_needled, no(flat_needles).
conclude('horse chestnut') :- divided_leaf, yes(fanned).
conclude(ash) :- feathered_leaf, yes(opposite).
conclude(rowan) :- feathered_leaf, no(opposite).
conclude(maple) :- simple_leaf(lobed), yes(opposite).
conclude(oak) :- simple_leaf(lobed), no(opposite).
conclude(birch) :- simple_leaf(toothed), yes(white_bark).
conclude(willow) :- simple_leaf(Edge), Edge \= lobed, yes(narrow).
conclude(lime) :- simple_leaf(toothed), yes(heart).
conclude(beech) :- simple_leaf('smooth or wavy'), no(narrow), no(opposite).

advice("To be sure, look again in winter: larch drops its needles.") :- category(larch).
advice("To be sure, look for black buds.") :- category(ash).
advice("To be sure, look for acorns on the ground.") :- category(oak).
