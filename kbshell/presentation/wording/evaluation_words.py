"""An evaluation in words."""

from kbshell.analysis.evaluation import NO_VERDICT, Evaluation
from kbshell.presentation.document import Document, Heading, Table, Text, percent, remark
from kbshell.presentation.language import later, listed, say, say_n
from kbshell.presentation.wording.answer_words import rows_count

_MOST_CONFUSED = 12
_ACCURACY = {
    "test table": later("Accuracy on the test table, over {rows}:"),
    "cross-validation": later("Accuracy by five-fold cross-validation, over {rows}:"),
}


def evaluation_document(title: str, result: Evaluation) -> Document:
    noisy = result.how == "wrong answers"

    def heading(text: str) -> Heading:
        return Heading(say("{heading}, with 10% of answers wrong", heading=text) if noisy else text)

    document: Document = [Heading(title, main=True), *(_robustness(result) if noisy else _accuracy(result))]
    if result.methods:
        rows = [
            [
                say("{method} (in use)", method=each.method) if each.method == result.method else each.method,
                percent(each.accuracy),
                "" if noisy else _interval(*each.interval),
            ]
            for each in sorted(result.methods, key=lambda each: -each.accuracy)
        ]
        document += [heading(say("Methods")), Table([say("method"), say("right"), ""], rows)]
    asked = result.questions
    modes = [("all", asked.all, 1.0), ("settled", asked.settled, 1.0), ("quick", asked.quick, asked.quick_agreement)]
    return [
        *document,
        heading(
            say_n("Questions asked, over {n:,} replayed row", "Questions asked, over {n:,} replayed rows", asked.rows)
        ),
        Table(
            [say("mode"), say("mean"), say("same verdict as all")],
            [[mode, f"{mean:.1f}", percent(same)] for mode, mean, same in modes],
        ),
        heading(say("Categories")),
        *(_mistakes(result) if len(result.confusion) > _MOST_CONFUSED else _matrix(result)),
    ]


def _accuracy(result: Evaluation) -> Document:
    return [
        Text(
            say(_ACCURACY[result.how], rows=rows_count(result.rows)),
            percent(result.accuracy),
            _interval(*result.interval),
        )
    ]


def _robustness(result: Evaluation) -> Document:
    caution = say(
        "There are too few rows per category to cross-validate. This measures instead how often the knowledge "
        "base's own rows keep their category when some answers are wrong. It says nothing of new cases."
    )
    rows = [[percent(wrong, 0), percent(right)] for wrong, right in result.robustness.items()]
    return [Text(caution), Table([say("wrong answers"), say("right verdicts")], rows)]


def _interval(low: float, high: float) -> str:
    return say("(95% interval: {low:.1%} to {high:.1%})", low=low, high=high)


def _mistakes(result: Evaluation) -> Document:
    """For many categories, whose matrix would be mostly empty."""
    rows = []
    for name, got in result.confusion.items():
        mistakes = sorted(((count, other) for other, count in got.items() if other != name), reverse=True)
        confused = listed((f"{other} ({count})" for count, other in mistakes), most=3)
        rows.append([name, f"{sum(got.values()):,}", percent(result.recall[name]), confused])
    return [Table([say("category"), say("rows"), say("recall"), say("confused with")], rows)]


def _matrix(result: Evaluation) -> Document:
    confusion, recall = result.confusion, result.recall
    given = list(dict.fromkeys([*confusion, *(other for got in confusion.values() for other in got)]))
    header = [say("none") if name == NO_VERDICT else f"({number})" for number, name in enumerate(given, 1)]
    rows = [
        [
            f"({number}) {name}",
            percent(recall[name]) if name in recall else "",
            *(str(confusion.get(name, {}).get(other, "")) for other in given),
        ]
        for number, name in enumerate(given, 1)
        if name != NO_VERDICT
    ]
    return [
        remark(say("A row per true category, and a column per verdict.")),
        Table(["", say("recall"), *header], rows),
    ]
