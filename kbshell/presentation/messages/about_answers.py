"""Messages about answers, consultations and verdicts."""

from kbshell.presentation.language import asked_as, later, listed, say
from kbshell.presentation.messages.entry import Wording, counting, suggesting


def _a_number_within(low: str | None, high: str | None, unit: str) -> str:
    if low and high:
        number = say("a number from {low} to {high}", low=low, high=high)
    elif low or high:
        number = say("a number from {low}", low=low) if low else say("a number up to {high}", high=high)
    else:
        number = say("a number")
    return say("{number} ({unit})", number=number, unit=unit) if unit else number


SENTENCES: dict[str, Wording] = {
    # Answers
    "no_question": suggesting(later("There is no question {name:quoted}.")),
    "no_category": suggesting(later("There is no category {name:quoted}."), later("The categories are {known:and}.")),
    "answers_not_listed": later("Give the answers as a list in question order, or as a mapping by question id."),
    "wrong_answer_count": counting(
        "There is {n:,} question, and {given} answers were given.",
        "There are {n:,} questions, and {given} answers were given.",
    ),
    "not_an_answer": later("{text:quoted} is not an answer to {question}. Use {expects}."),
    "not_an_answer_here": later("{text:quoted} is not an answer to this question. Use {expects}."),
    "blank_answer": later("Please answer {expects}."),
    "ambiguous_number": later(
        "{text:quoted} could be {whole} or {fraction}. Write {whole}, or add a zero after the decimals."
    ),
    "unexpected_percentage": later(
        "{text:quoted} is a percentage, and {question} takes plain numbers, so it could mean two things. Write it "
        "as the references and cases do, without %."
    ),
    "out_of_range": later("{text:quoted} is out of range. Use {expects}."),
    "missing_answers": later("The verdict depends on answers that are missing: {questions:and}. Use ? for don't know."),
    # Cells
    "not_a_cell": later("{text:quoted} is not an answer to {question}."),
    "likely_cell": later("Did you mean {text:quoted}?"),
    "one_frequency": later(
        "A cell says only once how often. Write it as: usually red or blue. Or give the category a second row."
    ),
    "range_needs_order": later("A range of options needs `ordered = true` for this question. Or list them with |."),
    "needs_better": later("To write or better and or worse, give this question `better`."),
    "cell_takes": lambda expects, is_number: say(
        later("Use {expects}, a range such as 10..20 or <18, any, or a blank.")
        if is_number
        else later("Use {expects}, or several with |, perhaps after not, usually, always or sometimes; or any."),
        expects=expects,
    ),
    "impossible_cell": later("no answer could meet {text:quoted}, since the question takes {expects}."),
    "bad_priority": later("{text:quoted} is no priority. Give a number, where 1 comes first, or leave it blank."),
    "question_answered": lambda question, answer: f"{asked_as(question)} {answer}",
    # What a question takes
    "one_of": later("{answers:or}"),
    "a_number": later("a number"),
    "a_number_within": _a_number_within,
    "any_number": later("any number"),
    "under": later("under {cut}"),
    "from": later("{cut} or more"),
    "over": later("over {cut}"),
    "up_to": later("{cut} or less"),
    "band_with_end": later("{low} to {high}"),
    "band": later("{low} to under {high}"),
    "all_of": lambda phrases: listed(phrases),
    "none_of": lambda options: say("not {options}", options=say(" or ").join(options)),
    "some_of_all": later("{some} of {all}"),
    # Consultations
    "objection": lambda sentence: sentence,
    "no_mode": later("There is no mode {name:quoted}. Use {known:or}."),
    "nothing_to_take_back": later("There is no answer to take back."),
    "nothing_waiting": later("No question is waiting for an answer."),
    "no_such_answer": later("There is no answer number {number}."),
    "answered_elsewhere": later(
        "{question:quoted} was answered {answer:quoted} in another window meanwhile, and that stands. You can "
        "change it."
    ),
    "taken_back_elsewhere": later(
        "{question:quoted} was taken back in another window meanwhile, and that stands. You can change it."
    ),
    "no_finished_consultation": later("There is no finished consultation yet. Run kbshell consult first."),
    # Questions about a verdict
    "candidates_hidden": later("This knowledge base doesn't show its candidates."),
    "too_many_unknown": later("No verdict: the don't-knows could be answered in too many ways to try them all."),
    "no_verdict_yet": later("The consultation has no verdict yet."),
    "not_settled": later("The verdict is provisional, so the questions that weren't asked could still change it."),
    "change_lacks_answer": later("Give the answer too, as in: {question}=ANSWER"),
    "not_forced": later("The answers so far don't force a verdict, so there is no reason to give yet."),
    "no_scores": later("This knowledge base is strict or has rules only, so there are no scores."),
    "no_finding": suggesting(later("There is no finding {name:quoted}."), later("The trace lists them all.")),
    "bad_goal": later("That goal can't be proved: {cause}"),
    "no_part": suggesting(later("There is no part {name:quoted}."), later("The parts are {known:and}.")),
    "no_parts": later("This knowledge base has no parts, so there is no {name:quoted}."),
    "no_scale": later("These categories aren't the grades of a scale, so none is better than another."),
    "no_grade_to_improve": later("There is no grade to improve on. Find out the answers that aren't known first."),
    "no_such_subject": suggesting(
        later("There is no finished consultation about {name:quoted}."), later("kbshell sessions lists them.")
    ),
    "bad_date": later("{text:quoted} isn't read as a date. Write it as 2026-03-31 or 31.03.2026."),
    "no_such_row": later("there are no answers in {rows}. Count the rows as a spreadsheet does, with the header."),
    "too_many_to_report": later("a report takes at most {most} rows. Choose some, with --row or --subject."),
    "nothing_to_report": later("There is no consultation to report on."),
    "no_language": later("There is no language {name:quoted}. Use {known:or}."),
    "yes": later("yes"),
    "no": later("no"),
    "don't know": later("don't know"),
    "band_above": later("over {low} to under {high}"),
    "band_above_with_end": later("over {low} to {high}"),
    "no_row_about": suggesting(
        later("no row is about {name:quoted}."), later("The subject is read from a column headed subject or name.")
    ),
    "no_date": later("this row has no date, though others do. Give it one, or remove the row."),
}
