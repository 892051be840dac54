"""Messages about answers, consultations and verdicts."""

from kbshell.presentation.language import later, listed, say
from kbshell.presentation.messages.entry import Wording, counting, suggesting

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
    "blank_answer": later("Please answer {expects}."),
    "ambiguous_number": later(
        "{text:quoted} could be {whole} or {fraction}. Write {whole}, or add a zero after the decimals."
    ),
    "unexpected_percentage": later(
        "{text:quoted} is a percentage, and {question} takes plain numbers, so it could mean two things. Write it "
        "as the references and cases do, without %."
    ),
    "missing_answers": later("The verdict depends on answers that are missing: {questions:and}. Use ? for don't know."),
    # What a question takes
    "one_of": later("{answers:or}"),
    "a_number": later("a number"),
    "a_number_in": later("a number ({unit})"),
    "any_number": later("any number"),
    "under": later("under {cut}"),
    "from": later("{cut} or more"),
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
    "no_verdict_yet": later("The consultation has no verdict yet."),
    "not_settled": later("The verdict is provisional, so the questions that weren't asked could still change it."),
    "change_lacks_answer": later("Give the answer too, as in: {question}=ANSWER"),
    "not_forced": later("The answers so far don't force a verdict, so there is no reason to give yet."),
    "no_scores": later("This knowledge base has rules only, so there are no scores."),
    "no_finding": suggesting(later("There is no finding {name:quoted}."), later("The trace lists them all.")),
    "bad_goal": later("That goal can't be proved: {cause}"),
}
