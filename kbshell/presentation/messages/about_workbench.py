"""Messages about the edits that are made in the workbench."""

from kbshell.presentation.language import later
from kbshell.presentation.messages.entry import Wording

SENTENCES: dict[str, Wording] = {
    # What an edit did
    "items_added": later("add {items:and 3}"),
    "item_changed": later("change {item}"),
    "item_removed": later("remove {item}"),
    "the_category": later("the category {name:quoted}"),
    "the_question": later("the question {text:quoted}"),
    "the_part": later("the part {text:quoted}"),
    "a_reference_of": later("a reference of {category:quoted}"),
    "a_test_of": later("a test that expects {expected}"),
    "a_case_of": later("a case of {category:quoted}"),
    "the_settings": later("the settings"),
    "the_normal_answers": later("the normal answers"),
    # Faults in what was typed
    "about_question": later("At {question:quoted}: {cause}"),
    "too_few_options": later(
        "Give two or more different options, such as: red, green, blue. Don't know is always allowed."
    ),
    "answers_unclear": later(
        "{text:quoted} after the question mark isn't understood. Write options with commas, as in: red, green. For a "
        "number, write: number, or number in cm. Any other remark goes in brackets."
    ),
    "frequency_alone": later("You said how often, but not which answer. Choose one."),
    "no_signs": later("Choose an answer for at least one question: a sign that marks this category out."),
    "nothing_typed": later("Type at least one line."),
    "question_is_there": later("The question {question:quoted} is there already."),
    "bad_position": later("The place in the list must be a number from 1 to {most}."),
    "kind_in_use": later(
        "References, cases, tests or other questions rely on this question's answers, so its kind can't change. "
        "Add a new question instead, and remove this one."
    ),
    # Others' changes
    "item_gone": later("What it is about has been removed, renamed or replaced elsewhere."),
    "changed_meanwhile": later("Another tab or program has changed {item} meanwhile."),
    "overwritten_outside": later(
        "You saved this, but the files have been changed elsewhere since, and no longer say so."
    ),
    "draft_moved_on": later("The draft changed after this page was shown, so nothing was saved. Look at it again."),
    "not_the_last_save": later("That is no longer the last save, so nothing was undone."),
    "whole_would_break": later("Nothing was saved, since the whole relies on this part's categories. {cause}"),
    "recorded_meanwhile": later(
        "Another outcome was recorded meanwhile, and it stands. To replace it, change the record. Yours was: "
        "{category}. {note}"
    ),
    "consultation_gone": later("That consultation has been deleted."),
    "no_file_chosen": later("Choose a file first."),
    "upload_gone": later("That upload has been imported, or is no longer kept. Upload the file again."),
}
