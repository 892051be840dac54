"""A whole system of learned rules in words."""

from kbshell.explaining.learned_rules import LearnedRule, LearnedRules
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.document import Document, Heading, Text, warning
from kbshell.presentation.language import later, rows_phrase, say, say_n
from kbshell.presentation.wording.answer_words import conclusion_line, conditions_document


def learned_document(learned: LearnedRules) -> Document:
    document: Document = [
        Heading(say_n("{n:,} learned rule", "{n:,} learned rules", len(learned.rules)), main=True),
        Text(say("Together they cover every row, and none is true of a row of another category.")),
        *left_out_document(learned),
    ]
    for category in learned.form.categories:
        for number, rule in enumerate((rule for rule in learned.rules if rule.category == category), 1):
            title = say("{category}, rule {number}", category=category, number=number)
            document += [Heading(title), *_rule_document(learned.form.questions, rule)]
    return document


def left_out_document(learned: LearnedRules) -> Document:
    sentence = later("Left out, since the same answers also have another category: {file}, {rows}.")
    return [
        warning(say(sentence, file=file, rows=rows_phrase(rows, most=200))) for file, rows in learned.left_out.items()
    ]


def _rule_document(questions: Questionnaire, rule: LearnedRule) -> Document:
    support = say_n("(true of {n:,} row)", "(true of {n:,} rows)", rule.support)
    return [*conditions_document(questions, rule.conditions), conclusion_line(rule.category, support)]
