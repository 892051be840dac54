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
    "all_blank": later("every cell is blank. Say what marks it out or, to make it the default, write any."),
    "not_plain": later("the {method} method takes only one plain answer in every cell, and no priority."),
    "needs_format_2": later("To write descriptions, set format = 2 in kb.toml, where a blank is no longer don't know."),
    "too_many_ranges": later("the ranges of {question} have more than the limit of {most} different ends."),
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
    "outranked": later(
        "{row:capital} is {category} but gets {gets}: another reference comes first. Change a priority or a cell."
    ),
    "possible": later("{leaders:or 6}"),
    "named_row": later("row {row} ({name:quoted})"),
    "outcome": outcome_phrase,
    # Drafts
    "refused": lambda problems: sentences(say("Nothing was saved."), *problems),
    "switch_method": later("Switch to the {method} method (--method {method}), or change the answers."),
    "nothing_to_undo": later("There is no unsaved edit to undo."),
    "nothing_to_redo": later("There is nothing to redo."),
    "empty_rule": later("A rule needs at least one real answer."),
    "no_question_key": suggesting(later("A question has no key {name:quoted}."), later("Its keys are {known:and}.")),
    "key_takes_yes_or_no": later("{key} takes yes or no, not {text:quoted}."),
    "key_takes_a_number": later("{key} takes a number, not {text:quoted}."),
    "bad_premises": later("{text:quoted} doesn't say which answers to wait for. Write it as: power = yes; remote = no"),
    "option_lost": later("{question} must keep {option:quoted}, since a reference, a case or a test has it."),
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
    "added_test": later("add a test that expects {expected}"),
    "added_case": later("add a case of {category}"),
    "added_question": later("add the question {id}"),
    "reworded": later("reword {id}"),
    "changed_question": later("change the {keys:and} of {id}"),
    "added_option": later("add the option {option} to {id}"),
    "changed_advice": later("change the advice for {name}"),
    "hid_candidates": later("hide the candidates from respondents"),
    "showed_candidates": later("show the candidates to respondents"),
    "made_strict": later("make it strict"),
    "made_lenient": later("make it no longer strict"),
    "chose_mode": later("consult in {mode} mode by default"),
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
    "overlap": later(
        "{rows:capital} overlap: {categories:quoted and} both fit these answers, so the scores choose. "
        "{answers:clauses 6}"
    ),
    "strict_overlap": later(
        "{rows:capital} overlap: {categories:quoted and} both fit these answers, and nothing tells them apart. "
        "{answers:clauses 6}"
    ),
    "gap": later("A gap: there is no verdict for these answers. {answers:clauses}"),
    "needs_nothing": later(
        "{rows:capital} ({category}) has only sometimes and rarely, so any answers fit it. Give it a sign that it "
        "needs."
    ),
    "never_decides": later(
        "{rows:capital} ({category}) can never decide: whatever fits it also fits a reference that comes first."
    ),
    "always_overridden": later(
        "{rows:capital} is {category}, but never gets it: a rule overrides it. Change the rule or the reference."
    ),
    "rule_never_holds": later("The rule at line {line} of rules.pl can never decide: no answers make it true."),
    "rule_too_late": later(
        "The rule at line {line} of rules.pl can never decide: whenever it is true, an earlier one is too."
    ),
    "test_fails": later("The test in {row} of tests.csv expects {expected}, and gets {gets}."),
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
    "other_total": later(
        "{row:capital} is {category} but its points give {gets}. Change the row, the points or the cuts."
    ),
    "off_scale": later(
        "{row:capital} is {category} but gets {gets}: another reference has answers at least as good, and a worse "
        "grade, "
        "or the reverse. Change one of them, or a question's `better`."
    ),
    "choose_points": later('To add up the points, put method = "points" and `cuts` under [learning] in kb.toml.'),
    "in_part": later("In the part {folder}: {cause}"),
    "cap_with_exceptions": later(
        "{cap:capital} allows at best {grade:quoted}, but the same answers have a better grade in {others}. That "
        "counts as an "
        "exception, for all answers that are at least as good. If it isn't meant as one, change that grade or those "
        "answers."
    ),
    "key_from_the_part": later(
        "`{key}` of this question comes from its part. Change the categories of {part} instead."
    ),
}
