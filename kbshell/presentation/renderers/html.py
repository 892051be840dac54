"""Documents as HTML. Jinja escapes every text, and charts are inline SVG."""

from functools import cache
from itertools import groupby
from typing import Any

import jinja2

from kbshell.presentation.document import Bars, Block, Curve, Document, HeatMap, Text, Track, anchor, figure, harmless
from kbshell.presentation.language import say, say_n
from kbshell.speaking import language

_SHADES = 5
_HEAT_COLUMNS = 10
_LONGEST_WORD = 20
_MOST_TICKS = 12


@cache
def environment(*packages: str) -> jinja2.Environment:
    """For these templates, and those of any other `packages`."""
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(name) for name in (*packages, "kbshell.presentation.renderers")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    templates.globals |= {"say": say, "say_n": say_n, "language": language}
    templates.filters |= {
        "anchor": anchor,
        "breakable": _breakable,
        "figure": figure,
        "grouped": _grouped,
        "spans": _spans,
        "shaded": _shaded,
        "plotted": _plotted,
        "marked": _marked,
    }
    return templates


def as_html(title: str, document: Document) -> str:
    return environment().get_template("report.html").render(title=title, document=document)


def _breakable(text: str) -> str:
    """The class of a table's cell. A word that is too long for a phone may break anywhere, and no other may."""
    return "long" if any(len(word) > _LONGEST_WORD for word in text.split()) else ""


def _grouped(document: Document) -> list[tuple[str, Any]]:
    """Each block with its kind. Neighbouring list items are one list."""

    def is_item(block: Block) -> bool:
        return isinstance(block, Text) and block.is_item

    found: list[tuple[str, Any]] = []
    for items, run in groupby((block for block in document if block != Text("")), is_item):
        blocks = list(run)
        found += [("List", blocks)] if items else [(type(block).__name__, block) for block in blocks]
    return found


def _spans(block: Bars) -> list[tuple[float, float, float]]:
    """Where each bar starts, where its sure part ends, and where its range ends, in percent."""
    least, most = block.extent
    if block.sides:
        reach = max(most, -least) or 1.0
        ends = [sorted([50.0, round(50 + 50 * bar.low / reach, 1)]) for bar in block.bars]
        return [(left, right, right) for left, right in ends]

    def at(value: float) -> float:
        return round(3 + 97 * (value - least) / (most - least), 1) if most > least else 100.0

    return [(0.0, at(bar.low), at(bar.high)) for bar in block.bars]


def _shaded(block: HeatMap) -> list[tuple[list[str], dict[str, list[tuple[float, int]]]]]:
    """Tables narrow enough to print. A value's shade is its distance from its row's mean."""
    offsets = {name: [value - sum(row) / len(row) for value in row] for name, row in block.rows.items()}
    widest = max(abs(offset) for name, row in offsets.items() if name != block.apart for offset in row) or 1.0
    cells = {
        name: [
            (value, round(_SHADES * max(-1, min(1, offset / widest))))
            for value, offset in zip(row, offsets[name], strict=True)
        ]
        for name, row in block.rows.items()
    }
    parts = (slice(start, start + _HEAT_COLUMNS) for start in range(0, len(block.columns), _HEAT_COLUMNS))
    return [(list(block.columns[part]), {name: row[part] for name, row in cells.items()}) for part in parts]


def _plotted(block: Curve) -> str:
    top, last = max(block.values) or 1, len(block.values) - 1
    return " ".join(f"{50 + 530 * i / last:.1f},{150 - 135 * value / top:.1f}" for i, value in enumerate(block.values))


def _marked(track: Track) -> tuple[list[float], list[float], str]:
    """Where its steps lie and where its grades do, in percent, and the latest one's third of the scale."""
    steps = [round(5 + 90 * level / (track.count - 1), 1) for level in range(track.count)]
    third = ("low", "middle", "high")[3 * track.levels[-1] // track.count]
    return steps if track.count <= _MOST_TICKS else [], [steps[level] for level in track.levels], third
