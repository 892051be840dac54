"""A client's report on several consultations: grades by part, subject and date, what changed, and each plan."""

from collections.abc import Iterable, Mapping, Sequence

from kbshell.consulting.comparison import History, differ_in_version
from kbshell.consulting.verdict import Verdict
from kbshell.model.outcome import NoVerdict
from kbshell.presentation.document import Document, Facts, Heading, Table, Text, Tracks, remark, warning
from kbshell.presentation.language import asked_as, later, listed, say, say_n, sentences
from kbshell.presentation.wording.answer_words import and_more, asked, with_unit
from kbshell.presentation.wording.consultation_words import part_path, when
from kbshell.presentation.wording.explanation_words import why_title
from kbshell.presentation.wording.gist_words import key_document
from kbshell.presentation.wording.improvement_words import has_plan, plan_document, weakest_document
from kbshell.presentation.wording.next_step_words import next_steps_document
from kbshell.presentation.wording.part_words import parts_advice, result_words, track_of

_MOST_DATES = 6
_MOST_WEAK = 3
_MOST_DIFFERENCES = 12
_WAYS = {
    (1, False): later("(better)"),
    (-1, False): later("(worse)"),
    (1, True): later("(better, and it moved the grade)"),
    (-1, True): later("(worse, and it moved the grade)"),
    (0, True): later("(it moved the result)"),
}
"""By the way that an answer went, and whether it was decisive."""


def comparison_title(histories: Sequence[History]) -> str:
    return listed(dict.fromkeys(history.latest.kb.title for history in histories), most=4)


def comparison_report(histories: Sequence[History]) -> Document:
    by_kb: dict[str, list[History]] = {}
    for history in histories:
        by_kb.setdefault(history.kb_name, []).append(history)
    every = sorted((each for history in histories for each in history.consultations), key=lambda each: each.date)
    names = {
        history: history.subject or say("Consultation {number}", number=n) for n, history in enumerate(histories, 1)
    }
    days = list(dict.fromkeys(when(each, with_time=False) for each in (every[0], every[-1])))
    subjects = list(dict.fromkeys(names.values()))
    facts = {
        say("Subjects") if subjects[1:] else say("Subject"): listed(subjects),
        say("Dates") if days[1:] else say("Date"): " – ".join(days),
    }
    document: Document = [Facts(facts), Heading(say("Results at a glance"), main=True)]
    for own in by_kb.values():
        document += _charts(own, names, own[0].latest.kb.title if len(by_kb) > 1 else say("Overall"))
        if differ_in_version([each for history in own for each in history.consultations]):
            differs = later(
                "The knowledge base {title:quoted} wasn't the same for all of these consultations, so their results "
                "may not be comparable."
            )
            document.append(warning(say(differs, title=own[0].latest.kb.title)))
    if any(history.consultations[1:] and history.verdicts[-1].scale for history in histories):
        document.append(remark(say("An arrow leads from the result before to the latest."), depth=0))
    for history in histories:
        title = names[history] if len(by_kb) == 1 else f"{names[history]} — {history.latest.kb.title}"
        document += [
            Heading(title, main=True),
            *_by_date(history),
            *_changes(history),
            *_reasons(history.verdicts[-1]),
            *_what_to_do(history.verdicts[-1]),
        ]
    versions = list(dict.fromkeys(each.kb.fingerprint for each in every))
    return [
        *document,
        remark(say("Version of the knowledge base: {fingerprint}.", fingerprint=", ".join(versions)), depth=0),
    ]


def _titles(verdicts: Iterable[Verdict], whole: str) -> dict[str, str]:
    """By path: the whole, unless it only shows its parts, and every part."""
    titles: dict[str, str] = {}
    for verdict in verdicts:
        every = {"": (whole, verdict), **verdict.every_part()}
        titles |= {path: title for path, (title, each) in every.items() if each.no_verdict != NoVerdict.ONLY_PARTS}
    return titles


def _charts(histories: Sequence[History], names: Mapping[History, str], whole: str) -> Document:
    """For each part, all the subjects. A single subject has all its parts in one chart."""
    titles = _titles((history.verdicts[-1] for history in histories), whole)
    if not histories[1:]:
        return [Tracks([track_of(title, histories[0].verdicts_of(path)) for path, title in titles.items()])]
    document: Document = []
    for path, title in titles.items():
        tracks = [
            track_of(names[history], verdicts) for history in histories if (verdicts := history.verdicts_of(path))
        ]
        document += [Heading(title), Tracks(tracks)]
    return document


def _by_date(history: History) -> Document:
    consultations, verdicts = history.consultations[-_MOST_DATES:], history.verdicts[-_MOST_DATES:]
    share_a_day = len({each.date[:10] for each in consultations}) < len(consultations)
    rows = [
        [title, *(result_words(each.part(path)) if not path or path in each.every_part() else "–" for each in verdicts)]
        for path, title in _titles(verdicts, say("Overall")).items()
    ]
    earlier = len(history.consultations) - _MOST_DATES
    left_out = say_n("{n:,} earlier consultation isn't shown.", "{n:,} earlier consultations aren't shown.", earlier)
    table = Table(["", *(when(each, share_a_day) for each in consultations)], rows)
    return [table, *([remark(left_out, depth=0)] if earlier > 0 else [])]


def _changes(history: History) -> Document:
    if not history.consultations[1:]:
        return []
    document: Document = [Heading(say("What changed since last time"))]
    if differ_in_version(history.consultations[-2:]):
        document.append(warning(sentences(say("The knowledge base changed between these dates."), _regraded(history))))
    differences = sorted(history.differences(), key=lambda each: not each.decisive)
    by_part: dict[str, Document] = {}
    positions = history.latest.kb.form.questions.positions
    for difference in sorted(differences[:_MOST_DIFFERENCES], key=lambda each: positions[each.question]):
        question = history.latest.question(difference.question)
        change = "\xa0→\xa0".join(with_unit(question, each) for each in (difference.before, difference.after))
        way = _WAYS.get((difference.way, difference.decisive))
        line = Text(asked(question), change, say(way) if way else "", marker="-", depth=1)
        by_part.setdefault(part_path(history.latest, question), []).append(line)
    for part, lines in by_part.items():
        document += [remark(part), *lines] if part else lines
    if not differences:
        document.append(Text(say("No answer that was given both times has changed."), depth=1))
    return document + and_more(len(differences) - _MOST_DIFFERENCES, depth=2)


def _regraded(history: History) -> str:
    """So that a change of the standard isn't taken for a change in the subject."""
    then, now = history.verdicts[-2:]
    by_later, by_earlier = history.regraded(answers=-2, version=-1), history.regraded(answers=-1, version=-2)
    said = sentences(
        (moved := _other_results(by_later, then))
        and say("By the later version, the earlier answers would get: {results:clauses}.", results=moved),
        (moved := _other_results(by_earlier, now))
        and say("By the earlier version, the later answers would get: {results:clauses}.", results=moved),
    )
    if by_later and by_earlier:
        return said or say("Both versions give the same results.")
    return said or say("The two versions need different answers, so they can't be fully compared.")


def _other_results(regraded: Verdict | None, given: Verdict) -> list[str]:
    if regraded is None:
        return []
    new, old = ({"": (say("Overall"), each), **each.every_part()} for each in (regraded, given))
    return [
        f"{asked_as(title)} {result_words(each)}"
        for path, (title, each) in new.items()
        if path not in old or old[path][1].outcome != each.outcome
    ]


def _reasons(verdict: Verdict) -> Document:
    return [Heading(why_title(verdict)), *key_document(verdict)] if verdict.gist.signs else []


def _what_to_do(verdict: Verdict) -> Document:
    document = next_steps_document(verdict, with_plan=False)
    if not has_plan(verdict):
        return document + parts_advice(verdict)
    return [
        *document,
        Heading(say("What to improve first")),
        *plan_document(verdict),
        *weakest_document(verdict, _MOST_WEAK),
    ]
