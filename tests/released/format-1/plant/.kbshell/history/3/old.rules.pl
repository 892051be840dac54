% Findings and advice for a plant manager. The verdict itself comes from the references.

bottleneck :- no(capacity), yes(queues).
overproduction :- yes(capacity), yes(queues).
worn_equipment :- yes(breakdowns), no(quality).
unstable_process :- no(breakdowns), no(quality).
lost_capacity :- no(capacity), yes(breakdowns).
fragile_staffing :- no(skills), (no(capacity) ; yes(breakdowns)).
unmeasured :- at_least(2, [dont_know(capacity), dont_know(breakdowns), dont_know(quality), dont_know(queues)]).

says(bottleneck, "one stage probably limits the whole plant").
says(overproduction, "early stages make more than later ones take").
says(worn_equipment, "the equipment may be worn").
says(unstable_process, "defects arise while the machines run reliably").
says(lost_capacity, "breakdowns use up capacity that the plant needs").
says(fragile_staffing, "a strained plant depends on single people").
says(unmeasured, "the plant's basic figures aren't known").

advice("Find the stage with the longest queue before it, and relieve that stage first.") :- bottleneck.
advice("Cap the work allowed between stages, and release orders at the pace of the slowest.") :- overproduction.
advice("Inspect the machines that stop most often, and check whether they also make the defects.") :-
    worn_equipment.
advice("Trace the commonest defect to its material or method, and standardise that step.") :- unstable_process.
advice("Start planned maintenance before you buy more equipment.") :- lost_capacity.
advice("Train a second operator for each key machine.") :- fragile_staffing.
advice("Log output, stops, defects and queues for a month, then consult again.") :- unmeasured.
advice("Write down today's practice, and check it again when demand or products change.") :-
    category('very good'), no(breakdowns), yes(quality).
