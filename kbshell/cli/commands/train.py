"""kbshell train."""

import sys
from dataclasses import asdict
from typing import Any

import click

from kbshell.cli.options import json_option, kb_argument
from kbshell.cli.output import give
from kbshell.consulting.knowledge_base import KnowledgeBase, load
from kbshell.presentation.language import say
from kbshell.presentation.wording.training_words import presentation_document, training_document
from kbshell.terminal.drawing import show
from kbshell.terminal.prompts import Objection


@click.command(help=say("Train a knowledge base and show its weights."))
@kb_argument
@click.option("--method", default="", help=say("a learning method, in place of the one in kb.toml"))
@click.option("--trace", is_flag=True, help=say("print each presentation of the classic method"))
@json_option
def train(kb: str, method: str, trace: bool, as_json: bool) -> None:
    loaded = load(kb, method)
    if trace:
        if loaded.training is None or loaded.method != "classic":
            raise Objection(say("--trace shows the steps of the classic method. Add --method classic."))
        inputs, stream = loaded.training.inputs, sys.stderr if as_json else sys.stdout
        loaded.replay_training(lambda step: show(presentation_document(step, loaded.categories, inputs), stream))
    give(as_json, lambda: _data(loaded), lambda: training_document(loaded))


def _data(kb: KnowledgeBase) -> dict[str, Any]:
    if kb.training is None:
        return {"method": kb.method, "passes": 0, "corrections": 0, "weights": {}}
    data: dict[str, Any] = {"passes": kb.training.passes, "corrections": kb.training.corrections} | asdict(kb.training)
    del data["examples"]
    data["misses"] = kb.misses
    return data | {key: dict(zip(kb.categories, data[key], strict=True)) for key in ("weights", "bias")}
