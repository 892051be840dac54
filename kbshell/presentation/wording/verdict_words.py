"""A verdict, and a consultation's answers, in words."""

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.resuming import Listing, Today
from kbshell.consulting.verdict import Verdict
from kbshell.errors import counted, listed
from kbshell.explaining.explanation import Nearest
from kbshell.model.definition import Form
from kbshell.model.questions import Answer
from kbshell.model.words import DONT_KNOW
from kbshell.presentation.document import Bar, Bars, Document, Heading, Table, Text

_MOST_BARS = 8
_MOST_DIFFERENCES = 8


def outcome(category: str | None, tied: list[str] | tuple[str, ...]) -> str:
    return category or (f"a tie between {listed(tied)}" if tied else "no verdict")


def answered(form: Form, id: str, answer: Answer | None, marker: str = "-", depth: int = 1, aside: str = "") -> Text:
    """A question in its own words, with its answer."""
    return Text(
        asked(form, id), "not asked" if answer is None else form.question(id).write(answer), aside, marker, depth
    )


def asked(form: Form, id: str) -> str:
    """A question's words, ready for an answer to follow."""
    text = form.question(id).text
    return text if text[-1] in "?:" else f"{text}:"


def headline(verdict: Verdict) -> str:
    if verdict.no_verdict:
        return f"No verdict: {verdict.no_verdict}"
    return f"{'Provisional verdict' if verdict.provisional else 'Verdict'}: {outcome(verdict.category, verdict.tied)}"


def verdict_document(verdict: Verdict, with_nearest: bool = True) -> Document:
    """Without the nearest reference, it suits being followed by the explanation, which has that too."""
    document: Document = [Heading(headline(verdict), main=True)]
    if not verdict.no_verdict:
        if verdict.provisional:
            document.append(
                Text(
                    f"The chance that the whole questionnaire would agree is {chance(verdict.confidence)}.",
                    tone="warning",
                )
            )
        document += _scores(verdict)
    for note in verdict.ruled:
        does = "gives" if note.kind == "conclude" else "rules out"
        document.append(
            Text(
                f"A rule {does} {note.category}{', whatever the scores say' * bool(verdict.scores)}.",
                aside=at_line(note.line),
            )
        )
    if verdict.conflicts:
        document += [Heading("These answers contradict each other"), *bullets(verdict.conflicts)]
    if verdict.advice:
        document += [Heading("Advice"), *bullets(verdict.advice)]
    document += _cautions(verdict)
    if with_nearest and verdict.nearest and (verdict.tied or verdict.nearest.far):
        document += nearest_document(verdict.form, verdict.answers, verdict.nearest)
    return document


def when(consultation: Consultation) -> str:
    """Its date and time, to the minute."""
    return consultation.date[:16].replace("T", " ")


def chance(share: float) -> str:
    return "over 99%" if share > 0.99 else f"about {share:.0%}"


def bullets(texts: list[str]) -> Document:
    return [Text(text, marker="-", depth=1) for text in texts]


def at_line(line: int | None) -> str:
    return f"(rules.pl, line {line})" if line else ""


def _scores(verdict: Verdict) -> Document:
    leaders = {*verdict.tied, verdict.category}
    bars = [
        Bar(name, *(score if isinstance(score, tuple) else (score, score)), leading=name in leaders)
        for name, score in verdict.scores.items()
    ]
    if not bars:
        return []
    ranked = sorted(bars, key=lambda bar: (not bar.leading, -bar.low - bar.high))
    document: Document = [Bars(bars if verdict.form.ranked and len(bars) <= _MOST_BARS else ranked[:_MOST_BARS])]
    if len(bars) > _MOST_BARS:
        document.append(Text(f"and {len(bars) - _MOST_BARS} more with lower scores", depth=1, tone="quiet"))
    if any(bar.low < bar.high for bar in bars):
        unasked = counted(len(verdict.form.questions) - len(verdict.answers), "question")
        note = f"Scores are ranges, with {unasked} not asked." + (
            "" if verdict.provisional else " Asking on couldn't alter the result."
        )
        document.append(Text(note, depth=1, tone="quiet"))
    return document


def _cautions(verdict: Verdict) -> Document:
    form = verdict.form
    document: Document = []
    if verdict.assumed:
        document.append(Heading("Assumed by the rules"))
    for assumed in verdict.assumed:
        overrides = "" if assumed.given is None else f", in place of the answer {assumed.given}"
        document.append(
            answered(form, assumed.question, assumed.answer, aside=f"(rules.pl, line {assumed.line}{overrides})")
        )
    if verdict.hinges_on and set(verdict.answers.values()) != {DONT_KNOW}:
        several = len(verdict.hinges_on) > 1
        document.append(
            Heading(f"Knowing {'these, alone or together,' if several else 'this'} could change the result")
        )
        document += bullets([form.question(id).text for id in verdict.hinges_on])
    if verdict.may_hinge_on and set(verdict.answers.values()) != {DONT_KNOW}:
        document.append(Heading("These don't-knows may or may not matter"))
        document += bullets([form.question(id).text for id in verdict.may_hinge_on])
        if not verdict.provisional:
            document.append(Text("There were too many ways to answer them to try them all.", depth=1, tone="quiet"))
    if verdict.unknown_rules:
        document.append(Heading("Rules that a don't-know left undecided"))
    for note in verdict.unknown_rules:
        would = "give" if note.kind == "conclude" else "rule out"
        document.append(Text(f"One that would {would} {note.category}", aside=at_line(note.line), marker="-", depth=1))
    return document


def nearest_document(form: Form, answers: dict[str, Answer], nearest: Nearest) -> Document:
    name = f"{nearest.name} ({nearest.category})" if nearest.name not in ("", nearest.category) else nearest.category
    document: Document = [Heading(f"Nearest reference: {name}")]
    if nearest.far:
        document.append(
            Text("These answers are far from every reference, so treat the result with care.", depth=1, tone="warning")
        )
    if not nearest.differences:
        same = "It has the same answer to every question that was asked."
        return [*document, Text("None of the answers that it has differs." if nearest.distance else same, depth=1)]
    document.append(Text(f"It differs in {counted(len(nearest.differences), 'answer')}:", depth=1))
    for id, theirs in list(nearest.differences.items())[:_MOST_DIFFERENCES]:
        mine = f"(here: {form.question(id).write(answers[id])})" if id in answers else ""
        document.append(answered(form, id, theirs, aside=mine))
    if len(nearest.differences) > _MOST_DIFFERENCES:
        document.append(Text(f"and {len(nearest.differences) - _MOST_DIFFERENCES} more", depth=2, tone="quiet"))
    return document


def answers_document(consultation: Consultation) -> Document:
    """The answers so far, numbered as `change` takes them."""
    document: Document = [Heading("Answers")]
    for number, (id, answer) in enumerate(consultation.answers.items(), 1):
        document.append(answered(consultation.kb.form, id, answer, f"{number}.", aside=f"({id})"))
        if id in consultation.notes:
            document.append(Text(f"Note: {consultation.notes[id]}", depth=3, tone="quiet"))
    return document if consultation.answers else [Text("There are no answers yet.")]


def today_document(today: Today | None, for_owner: bool = True) -> Document:
    """Only the owner is told what is wrong with today's knowledge base, since that names files and quotes them."""
    if today is None:
        return []
    if today.problem:
        cause = f" {today.problem}" if for_owner else ""
        return [Text(f"Today's knowledge base can't be compared with this snapshot.{cause}", tone="quiet")]
    if not today.differs:
        return [Text("The knowledge base has changed since. This uses the snapshot saved at the time.", tone="quiet")]
    now = (
        f"would give {outcome(today.result.category, today.result.tied)}"
        if today.result
        else "would need other answers first"
    )
    which = "The knowledge base has changed since, and today's" if today.changed else "Today's knowledge base"
    return [Text(f"{which} {now}. This uses the snapshot saved at the time.", tone="warning")]


def listings_document(listings: list[Listing]) -> Document:
    def row(listing: Listing) -> list[str]:
        state = (
            outcome(listing.category, listing.tied) if listing.finished else f"unfinished ({listing.answered} answered)"
        )
        name, kb = (text.replace("\\", "/").rsplit("/", 1)[-1] for text in (listing.file, listing.knowledge_base))
        return [
            name.removesuffix(".json"),
            listing.date[:10],
            kb,
            listing.subject,
            listing.problem or state + " (provisional)" * listing.provisional,
        ]

    if not listings:
        return [Text("There are no saved consultations yet.")]
    return [Table(["file", "date", "knowledge base", "subject", "verdict"], list(map(row, listings)))]
