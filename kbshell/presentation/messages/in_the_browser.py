"""Other words for messages that name a command's flags, a key of kb.toml or an id. The workbench shows none of
those."""

from kbshell.presentation.language import later
from kbshell.presentation.messages.entry import Wording, counting

SENTENCES: dict[str, Wording] = {
    # Questions and settings
    "bad_cost": later("the effort must be a number above 0. An ordinary question takes 1."),
    "bad_limits": later("the least answer must be smaller than the greatest."),
    "bad_bands": later("the bands must start at fewer than {most} numbers, in rising order."),
    "bad_cuts": later("points need the least total of each category after the first, in rising order: {count} in all."),
    "no_points": later("give some questions their points first, each on its own page."),
    "points_per_option": later("give {count} points: one for each of {options:and}, in that order."),
    "points_per_band": later("give {count} points: one for each band, from the lowest up."),
    "better_without_order": later("only options that are in rising order can have a better end."),
    "circular_premises": later("that would make questions wait for each other. One of them must come first."),
    "not_real_answers": later("choose real answers there, and not {text:quoted}."),
    "key_takes_a_number": later("{text:quoted} is not a number."),
    "option_lost": later(
        "{option:quoted} must stay, since a reference, a case or a test has it: the Grid shows which references. To "
        "rename it, type over it and leave it in its place."
    ),
    "not_a_cell": later("{text:quoted} doesn't fit this question."),
    "impossible_cell": later("no answer could meet {text:quoted}. Is the lower end first, and within the limits?"),
    "category_not_distinct": later("each category needs a name of its own, and {name:quoted} isn't one."),
    "option_not_distinct": later("each option needs a name of its own, and {name:quoted} isn't one."),
    "choose_points": later("To add up the points, choose that method in the settings."),
    # Saving and checking
    "nothing_to_decide_from": later("there is nothing to give a verdict from yet. Describe a category first."),
    "switch_method": later("Change the answers, or choose the {method} method in the settings."),
    "use_graded": later("The graded method, in the settings, prevents this."),
    "same_band": later("{categories:quoted and} differ only within one band of a number. Give them ranges."),
    "test_fails": later("The test in {row} expects {expected}, and gets {gets}."),
    "idle": counting(
        "{n:,} question never matters. Every answer gives the same result.",
        "{n:,} questions never matter. Every answer gives the same result.",
    ),
    "one_apart": later("The categories {categories:quoted and} are one answer apart, so a single slip swaps them."),
    "reversal": later("One more favourable answer here turns {before} into {after}."),
    "give_it_an_example": later("Describe it, or remove it."),
    "knowledge_base_exists": later("It has been started already, perhaps in another tab."),
    # Importing
    "wrong_encoding": later("it isn't a table, or its text is in an encoding that you must name below."),
    "name_the_category": later("Choose it below."),
    "several_sheets": later("it has tables on the sheets {sheets:quoted and}. Type the name of one below."),
    "no_sheets": later("it is not a workbook, so it has no sheets."),
    "nameless_column": later("this column has answers and no header. Name it, or leave it out below."),
    "one_option": later("a choice needs two different answers, and this column has fewer. Leave it out below."),
    "no_answer_columns": later("no column holds answers. Say below what kind of question one is."),
    "ranked_incomplete": later("the grades must be all the categories, including {categories:and}."),
    "not_a_grade": later("{name:quoted} is not a grade of the scale. List every grade, in order."),
    "probable_slip": later("{name:quoted} is new. Did you mean {close}? If not, add it in the workbench first."),
    "correct_the_cell": later(
        "Correct the cell, or say below that it means don't know, or that this column is a choice."
    ),
    "name_the_decimal": later("Or choose the decimal mark below."),
    "only_for_references": later("A strict key, or the first row that fits, is for descriptions, and not for cases."),
    "try_as_cases": later("If the rows are past cases, say so below."),
    "try_keeping": later("If they differ in {columns:quoted or}, which was left out, make that a question below."),
}
