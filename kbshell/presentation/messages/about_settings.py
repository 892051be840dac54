"""Messages about kb.toml, and the questions and categories that it holds."""

import re

from kbshell.presentation.language import later, say
from kbshell.presentation.messages.entry import Wording, suggesting

_TYPES = {
    "str": later("text in quotes"),
    "int": later("a whole number"),
    "float": later("a number"),
    "bool": later("true or false"),
    "array": later("a list in [brackets]"),
    "object": later("a section"),
}


def _wrong_setting(name: str, reason: str) -> str:
    """`reason` is msgspec's, whose names of types would mean nothing to someone who doesn't program."""
    reason = reason.replace("int | str", "str").replace("enum ", "")
    reason = re.sub(r"`(\w+)[^`]*`", lambda found: say(_TYPES.get(found[1], found[1])), reason)
    return say("`{name}` is wrong: {reason}.", name=name or say("the file"), reason=reason[0].lower() + reason[1:])


SENTENCES: dict[str, Wording] = {
    "invalid_form": later("{cause:capital}"),
    "newer_format": later("it has format {format}, from a newer kbshell. Upgrade kbshell to open it."),
    "toml_syntax": later(
        '{reason} in `{written}`. Write a setting as name = "text", with straight quotes, and close each [ and ".'
    ),
    "toml_too_deep": later("a value is nested too deeply, or is too long, to be read."),
    "no_setting": suggesting(
        later("{name:quoted} is not a setting here."), later("Remove it, or move it to the section that it belongs in.")
    ),
    "missing_setting": later("`{name}` is missing. Add it."),
    "wrong_setting": _wrong_setting,
    "wrong_kind": later('`kind` is wrong: use "yes/no", "choice", "number" or "verdict".'),
    "wrong_publish": later('`publish` is wrong: list "names", "notes" or both.'),
    "wrong_mode": later('`mode` is wrong: use "settled", "quick" or "all".'),
    "not_real_answers": later("`{key}` takes real answers, such as yes, red | white or <18, and not {text:quoted}."),
    "circular_premises": later("`ask_if` goes in a circle, through {questions:and}. One of them must come first."),
    "bad_cost": later("`cost` must be a number above 0. An ordinary question costs 1."),
    "bad_limits": later("`min` and `max` must be numbers, and `min` the smaller."),
    "no_method": suggesting(later("there is no method {name:quoted}."), later("Use {known:or}.")),
    "question_count": later("there must be 1 to {most:,} questions."),
    "category_count": later("there must be 2 to {most:,} categories."),
    "option_count": later("there must be 2 to {most:,} options."),
    "category_not_distinct": later("the categories must be distinct and not blank, and {name:quoted} isn't."),
    "option_not_distinct": later("the options must be distinct and not blank, and {name:quoted} isn't."),
    "repeated_id": later("two questions have the id {id}. Rename one."),
    "bad_id": later(
        "{id:quoted} can't be an id. Start with a letter, use lower-case letters, digits and _, and avoid name, "
        "category and note."
    ),
    "no_question_text": later("the question has no text. Write what is asked."),
    "key_of_other_kind": later('only a {needs} question has {key}. Add kind = "{needs}".'),
    "dont_know_as_option": later("don't know is always allowed, so it can't be an option. Remove it."),
    "tick_of_other_kind": later("only a yes/no question can have a `tick` or an `item`."),
    "item_without_separator": later('an `item` needs a `separator`, such as ";".'),
    "bad_bands": later("`bands` must be fewer than {most} numbers, in rising order."),
    "best_not_an_end": later("`best` must be one end of the scale: {first:quoted} or {last:quoted}."),
    "better_without_order": later(
        "`better` needs options that have an order. List them from low to high, and add ordered = true."
    ),
    "wrong_better": later("`better` is wrong: use {ends:quoted or}."),
    "points_per_option": later("`points` needs {count} numbers, one for each of {options:and}, in that order."),
    "points_per_band": later("`points` needs one number for each band, from the lowest up. `bands` makes {count}."),
    "bad_figures": later("`{name}` takes numbers up to {most:,}, with at most {decimals} decimals."),
    "bad_cuts": later(
        "the points method needs `cuts`: the least total of each category after the first, in rising order. Here "
        "that is {count} in all."
    ),
    "no_points": later("the points method needs `points` on at least one question, such as points = [1, 0]."),
    "strict_points": later("the points method can't be `strict`. Remove one of the two."),
    "part_unnamed": later('a verdict question needs the name of a subfolder, such as of = "finance".'),
    "part_is_a_circle": later(
        "{name:quoted} leads back to this knowledge base, which would be a circle. Name a subfolder."
    ),
    "part_outside": later(
        "{name:quoted} is outside this knowledge base. Move or copy it into a subfolder, and name that."
    ),
    "part_missing": suggesting(
        later("there is no knowledge base in the subfolder {name:quoted}."), later("Create it first.")
    ),
    "part_twice": later("{name:quoted} already answers another question. Remove one of the two."),
    "part_with_options": later("the options of a verdict question are its part's categories. Remove `options`."),
}
