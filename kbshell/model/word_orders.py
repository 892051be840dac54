"""Words that everyone puts in the same order, such as low to high or never to always."""

import math
import re
from collections.abc import Sequence

from kbshell.model import words
from kbshell.model.ranges import split_range

# Each ladder rises from one / to the next, and words between two of them mean much the same. A Russian adjective
# stands for all of its genders.
_WORST_TO_BEST = (
    "terrible, awful, ужасно / very poor, very bad, vbad, очень плохо / poor, bad, weak, unacceptable, unacc, fail, "
    "unsatisfactory, плохо, слабо, неудовлетворительно / not quite good, below average, не совсем хорошо / "
    "fair, average, ok, acceptable, acc, pass, adequate, satisfactory, неплохо, средне, нормально, удовлетворительно / "
    "above average / good, strong, хорошо / very good, vgood, очень хорошо / excellent, отлично / outstanding"
)
_LADDERS = (
    _WORST_TO_BEST,
    "none, нет / very low, vlow, очень низкий / low, низкий / medium, med, mid, middle, moderate, average, normal, "
    "средний, умеренный / high, высокий / very high, vhigh, очень высокий",
    "tiny, very small / small, малый, маленький / medium, med, средний / big, large, большой, крупный / "
    "very big, very large, huge, очень большой",
    "never, not at all, никогда / almost never, почти никогда / rarely, seldom, редко / occasionally, изредка / "
    "sometimes, several days, иногда / often, frequently, more than half the days, часто / usually, very often, "
    "most of the time, обычно, очень часто / almost always, nearly every day, почти всегда / always, всегда",
    "never, никогда / yearly, annually, once a year, ежегодно, раз в год / quarterly, ежеквартально, раз в квартал / "
    "less than monthly, реже раза в месяц / monthly, once a month, ежемесячно, раз в месяц / "
    "weekly, once a week, еженедельно, раз в неделю / daily, every day, ежедневно, каждый день",
    "strongly disagree, полностью не согласен, совершенно не согласен / disagree, не согласен / somewhat disagree, "
    "slightly disagree, скорее не согласен / neutral, neither, undecided, neither agree nor disagree, нейтрально / "
    "somewhat agree, slightly agree, скорее согласен / agree, согласен / strongly agree, полностью согласен",
    "very dissatisfied, очень недоволен / dissatisfied, недоволен / somewhat dissatisfied / neutral, нейтрально, "
    "neither satisfied nor dissatisfied / somewhat satisfied / satisfied, доволен / very satisfied, очень доволен",
    "very unlikely / unlikely / neutral, possible / likely / very likely",
    "none, absent, нет / minimal / mild, slight, лёгкий, слабый / moderate, умеренный, средний / moderately severe / "
    "severe, тяжёлый, сильный / very severe, extreme",
    "not at all / slightly, a little / somewhat / moderately / very, a lot / extremely",
)
_ENDING = re.compile(r"(ый|ий|ой|ая|яя|ое|ее|ые|ие)$")
_MORE = re.compile(r"(\d*) ?(?:more|больше|более)")


def rising(options: Sequence[str]) -> tuple[str, ...]:
    """The options from low to high, or none unless each has a place of its own on one ladder."""
    for places in (*(_places(options, ladder) for ladder in _LADDERS), list(map(_amount, options))):
        known = [place for place in places if place is not None]
        if len(set(known)) == len(options):
            return tuple(option for _, option in sorted(zip(known, options, strict=True)))
    return ()


def better_by_name(first: str, last: str) -> int:
    """1 if the last of two grades is the better by their names, -1 if the first is, and 0 if they don't say."""
    one, other = _places([first, last], _WORST_TO_BEST)
    return 0 if one is None or other is None else (other > one) - (other < one)


def _stem(text: str) -> str:
    return _ENDING.sub("", re.sub("[_-]", " ", words.fold(text)).replace("ё", "е"))


def _places(options: Sequence[str], ladder: str) -> list[float | None]:
    places = {_stem(word): place for place, rung in enumerate(ladder.split(" / ")) for word in rung.split(", ")}
    return [places.get(_stem(option)) for option in options]


def _amount(option: str) -> float | None:
    """Where a number, a range or an open end such as 5more starts."""
    word = words.fold(option)
    if more := _MORE.fullmatch(word):
        return float(more[1] or math.inf)
    if found := split_range(word, words.is_number):
        start = words.read_number(found.low.replace(",", "."), ".")
        return -math.inf if start is None else start if found.takes_low else math.nextafter(start, math.inf)
    return words.read_number(word.replace(",", "."), ".")
