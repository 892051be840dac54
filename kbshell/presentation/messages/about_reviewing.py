"""Messages about reviewing consultations."""

from kbshell.presentation.language import later
from kbshell.presentation.messages.entry import Wording, counting, suggesting

SENTENCES: dict[str, Wording] = {
    "no_status": suggesting(later("There is no status {name:quoted}."), later("Use {known:or}.")),
    "of_another_knowledge_base": later("it is a consultation of another knowledge base, {name}."),
    "nothing_to_review": later("That consultation isn't finished, so it has no verdict to review."),
    "no_single_verdict": later("It had no single verdict. Say which it was: {leaders:quoted or}, or another."),
    "nothing_suggested": later("Nobody has suggested an outcome for that consultation."),
    "not_reviewed": later("Record what it really was first."),
    "not_kept_as": later("A consultation can't be kept as {name:quoted}. Use {known:or}."),
    "kept_without_category": later("It was none of the categories, so it can only be kept as a test."),
    "method_needs_all": counting(
        "A reference of the {method} method needs every answer, and {n:,} wasn't asked. Keep it as a test instead.",
        "A reference of the {method} method needs every answer, and {n:,} weren't asked. Keep it as a test instead.",
    ),
    "cases_unused": later("A strict key, or a score of points, doesn't learn from cases. Keep it as a test instead."),
    "nothing_answered": later("It needs at least one answer other than don't know."),
    "not_ready": later("The expert is still preparing this. Please come back later."),
    "no_consultation": later(
        "No consultation has {name:quoted} as its file or its subject. `kbshell sessions` lists them."
    ),
    "several_consultations": later(
        "Several consultations are about {name:quoted}. Name the file, from `kbshell sessions`."
    ),
    "reviewed": later("The expert has reviewed this consultation, so its answers stay as they are. Start a new one."),
    "kept_from": later("consultation {name}"),
}
