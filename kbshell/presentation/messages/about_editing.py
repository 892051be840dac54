"""Messages about references and edits, and what `check` finds."""

from collections.abc import Sequence

from kbshell.presentation.language import later, say, sentences
from kbshell.presentation.messages.entry import Wording, counting, suggesting


def outcome_phrase(leaders: Sequence[str]) -> str:
    """A verdict, a tie or neither, to stand inside a sentence."""
    return say("a tie between {tied:and}", tied=leaders) if leaders[1:] else "".join(leaders) or say("no verdict")


SENTENCES: dict[str, Wording] = {
    # References
    "no_reference": suggesting(
        later("There is no reference {name:quoted}."), later("`kbshell refs list` shows their rows and names.")
    ),
    "several_references": later("Rows {rows:and} are all called {name:quoted}. Give the row."),
    "all_unknown": later(
        "every answer is don't know, and that never gives a verdict. Answer a question, or remove it."
    ),
    "contradiction": later(
        "the same answers have the categories {categories:quoted and}. Change an answer, or remove one."
    ),
    "same_band": later(
        "{categories:quoted and} differ only within a band. Add a cut between them to `bands` in kb.toml."
    ),
    "nothing_to_decide_from": later(
        "there are no references, cases or conclude rules to give a verdict from. Add one."
    ),
    "overridden": later(
        "{row:capital} is {category} but gets {gets}: a rule overrides it. Change the rule or the reference."
    ),
    "not_learned": later("{row:capital} is {category} but gets {gets}: the {method} method can't learn it."),
    "named_row": later("row {row} ({name:quoted})"),
    "outcome": outcome_phrase,
    # Drafts
    "refused": lambda problems: sentences(say("Nothing was saved."), *problems),
    "switch_method": later("Switch to the {method} method (--method {method}), or change the answers."),
    "nothing_to_undo": later("There is no unsaved edit to undo."),
    "nothing_to_redo": later("There is nothing to redo."),
    "empty_rule": later("A rule needs at least one real answer."),
    "taught_already": later("Row {row} of the references says so already."),
    "too_few_groups": later("A new knowledge base needs at least two categories, so nothing was written."),
    # What an edit did
    "edits": later("{edits:and 5}"),
    "created": later("create"),
    "copied": later("copy {name}"),
    "imported_references": counting("import {n:,} reference from {file}", "import {n:,} references from {file}"),
    "imported_cases": counting("import {n:,} case from {file}", "import {n:,} cases from {file}"),
    "added_reference": later("add a reference of {category}"),
    "changed_reference": later("change row {row}"),
    "removed_references": later("remove row {rows:and}"),
    "added_question": later("add the question {id}"),
    "reworded": later("reword {id}"),
    "renamed": later("rename {old} to {new}"),
    "removed_question": later("remove the question {id}"),
    "added_category": later("add the category {name}"),
    "removed_category": later("remove the category {name}"),
    "chose_method": later("use the {method} method"),
    "chose_bands": later("choose bands"),
    "added_rule": later("add a rule for {category}"),
    "added_options": later("add the table's new options"),
    # Names and notes that kbshell makes up
    "typical_of": later("typical {category}"),
    "taught_on": later("taught {date}"),
    "discovered_in": counting("discovered in {n:,} row", "discovered in {n:,} rows"),
    "group_number": later("group {number}"),
    # What check finds
    "about_rows": later("{rows:capital}: {cause}"),
    "duplicates": later("{rows:capital} are duplicates. Remove one."),
    "one_apart": later(
        "The categories {categories:quoted and} are one answer apart: {rows} differ only in {question}, so a "
        "single slip swaps them."
    ),
    "unreachable": later("The category {name:quoted} can never be the verdict."),
    "not_reached": later("The category {name:quoted} was the verdict for no answers that a search tried."),
    "give_it_an_example": later("Give it a reference or a rule, or remove it."),
    "add_a_reference": later("Add a reference of it."),
    "idle": counting(
        "{n:,} question never matters: {questions:and 40}. Every answer gives the same result.",
        "{n:,} questions never matter: {questions:and 40}. Every answer gives the same result.",
    ),
    "ties_of_all": later("{share:.1%} of answer sets tie ({ties:,} of all {total:,}). This one ties {tied:and}:"),
    "ties_of_sample": later(
        "{share:.1%} of answer sets tie ({ties:,} of {total:,} sampled). This one ties {tied:and}:"
    ),
    "reversals": later("A more favourable answer gives a worse grade in {count:,} of {steps:,} one-step changes."),
    "use_graded": later("The graded method prevents this: kbshell refs method KB graded."),
    "reversal": later("Changing {question} to {answer} here turns {before} into {after}:"),
}
