"""kbshell rules."""

import sys

import click

from kbshell.cli.options import json_option, kb_argument
from kbshell.cli.output import give
from kbshell.consulting.knowledge_base import load
from kbshell.presentation.document import harmless
from kbshell.presentation.language import say
from kbshell.presentation.wording.learned_rule_words import learned_document, left_out_document
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Objection


@click.command(help=say("Learn rules from the references and cases."))
@kb_argument
@click.option("--prolog", is_flag=True, help=say("print them as a Prolog file"))
@json_option
def rules(kb: str, prolog: bool, as_json: bool) -> None:
    loaded = load(kb)
    if loaded.method == "rules only":
        raise Objection(say("{kb} has no references or cases to learn rules from.", kb=kb))
    learned = loaded.learned_rules()
    if prolog and not as_json:
        show(left_out_document(learned), sys.stderr)
        print(harmless(learned.prolog), end="")
    else:
        give(as_json, lambda: {"rules": learned.rules, "left_out": learned.left_out}, lambda: learned_document(learned))
