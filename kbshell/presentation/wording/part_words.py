"""A whole's parts in words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from kbshell.consulting.verdict import Verdict
from kbshell.model.outcome import NoVerdict
from kbshell.presentation.document import Document, Heading, Text, Track, Tracks, bullet
from kbshell.presentation.language import asked_as, say
from kbshell.presentation.wording.answer_words import results_words
from kbshell.presentation.wording.consultation_words import state_words
from kbshell.presentation.wording.points_words import total_words


def result_words(verdict: Verdict) -> str:
    """In a few words."""
    if verdict.no_verdict == NoVerdict.ONLY_PARTS:
        return ""
    if verdict.no_verdict and len(verdict.possible) > 1:
        return results_words(verdict.possible)
    if verdict.provisional and not verdict.answers:
        return say("not asked")
    state = state_words(verdict.outcome, verdict.provisional)
    if verdict.category and (others := verdict.could_become):
        return say("{result} (or {others:or 3}, as some answers aren't known)", result=state, others=others)
    return (
        state
        if verdict.total is None
        else say("{result} (total {total})", result=state, total=total_words(verdict.total))
    )


def track_of(label: str, verdicts: Sequence[Verdict], depth: int = 0, link: str = "") -> Track:
    """Of one part or whole, at one date after another. Earlier grades count only if they are on the latest scale."""
    latest, scale = verdicts[-1], verdicts[-1].scale
    written = " → ".join(result for result, _ in groupby(map(result_words, verdicts[-2:])))
    if not (scale and latest.category):
        return Track(label, [], 0, written, depth, link)
    names = latest.form.categories
    grades = [names.position(each.category) for each in verdicts[-2:] if each.category and each.category in names.names]
    return Track(label, scale.levels.take(grades).tolist(), scale.count, written, depth, link)


def part_heading(title: str, part: Verdict) -> Heading:
    return Heading(" — ".join(filter(None, [title, result_words(part)])), main=True)


def parts_document(verdict: Verdict) -> Document:
    tracks = [track_of(title, [part], path.count("."), path) for path, (title, part) in verdict.every_part().items()]
    return [Tracks(tracks)] if tracks else []


def parts_advice(verdict: Verdict) -> Document:
    """Of the parts whose verdicts are certain."""
    parts = verdict.every_part().values()
    return [
        bullet(f"{asked_as(title)} {text}") for title, part in parts if not part.provisional for text in part.advice
    ]


def linked_from(verdict: Verdict, part: str, document: Document) -> Document:
    """A part's document, with links to what the whole calls its questions and its parts."""
    ids = verdict.ids_in(part)

    def linked[Linking: (Text, Track)](block: Linking) -> Linking:
        return replace(block, link=ids.get(block.link, ""))

    return [
        linked(block)
        if isinstance(block, Text)
        else Tracks(list(map(linked, block.tracks)))
        if isinstance(block, Tracks)
        else block
        for block in document
    ]
