"""Documents as Markdown, in which every text stays text."""

import re
from collections.abc import Sequence

from kbshell.presentation.document import (
    Bars,
    Block,
    Code,
    Contents,
    Curve,
    Document,
    Facts,
    Fold,
    Heading,
    HeatMap,
    Table,
    Text,
    Tracks,
    anchor,
    bullet,
    figure,
    harmless,
)
from kbshell.presentation.language import say

_SPECIAL = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?!\d)|(?<=^\d)[.)](?= )|:(?=//)|(?<=www)\.")
_BAR = 20


def as_markdown(title: str, document: Document) -> str:
    text, in_list = f"# {_plain(title)}\n", False
    for block in document:
        is_item = isinstance(block, Fold) or (isinstance(block, Text) and block.is_item)
        text += ("" if is_item and in_list else "\n") + _block(block) + "\n"
        in_list = is_item
    return text


def _plain(text: str) -> str:
    escaped = _SPECIAL.sub(lambda match: "\\" + match[0], " ".join(harmless(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(map(_plain, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def _block(block: Block) -> str:
    match block:
        case Heading(text, main):
            return f"{'##' if main else '###'} {_plain(text)}"
        case Text(text, stress, aside, marker, depth):
            parts = [
                _plain(marker) if marker != "-" else "",
                _plain(text),
                stress and f"**{_plain(stress)}**",
                _plain(aside),
            ]
            return ("  " * (depth // 2) + "- " if block.is_item else "") + " ".join(filter(None, parts))
        case Fold(line, inside):
            parts = [("" if isinstance(each, Text) and each.is_item else "\n") + _block(each) for each in inside]
            return "\n".join([_block(bullet(line)), *parts])
        case Contents(titles):
            return "\n".join(f"- [{_plain(title)}](#{anchor(title)})" for title in titles)
        case Facts(facts):
            return "\n".join(f"- **{_plain(name)}:** {_plain(value)}" for name, value in facts.items())
        case Table(header, rows):
            return _table(header, rows)
        case HeatMap(columns, weights):
            return _table(["", *columns], [[name, *map(figure, row)] for name, row in weights.items()])
        case Tracks(tracks):
            return _table(["", "", say("Result")], [["– " * t.depth + t.label, t.meter, t.written] for t in tracks])
        case Curve(label, values):
            return f"{_plain(label)}: {', '.join(map(str, values))}."
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}prolog\n{harmless(text).rstrip()}\n{fence}"
        case Bars(bars, sides, are_chances):
            least = 0 if sides else block.extent[0]
            longest = max(abs(bar.high - least) for bar in bars) or 1.0
            drawn = (
                ("░" if sides and bar.low < 0 else "█") * (1 + round(_BAR * abs(bar.high - least) / longest))
                for bar in bars
            )
            return _table(
                ["", say("chance") if are_chances else say("points"), ""],
                [[bar.label, bar.value, shape] for bar, shape in zip(bars, drawn, strict=True)],
            )
