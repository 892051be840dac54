"""kbshell train."""

import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from kbshell.cli.common import give
from kbshell.errors import Error
from kbshell.knowledge_base import KnowledgeBase, load
from kbshell.model.training import Presentation
from kbshell.presentation.wording.training_words import presentation_document, training_document
from kbshell.terminal.drawing import show


def train(options: Namespace) -> None:
    kb = load(options.kb, options.method)
    if options.trace:
        if kb.training is None or kb.method != "classic":
            raise Error("--trace shows the steps of the classic method. Add --method classic.")
        inputs = kb.training.inputs

        def trace(step: Presentation) -> None:
            show(presentation_document(step, kb.categories, inputs), sys.stderr if options.json else sys.stdout)

        kb.replay_training(trace)
    give(options, lambda: _data(kb), lambda: training_document(kb))


def _data(kb: KnowledgeBase) -> dict[str, Any]:
    if kb.training is None:
        return {"method": kb.method, "passes": 0, "corrections": 0, "weights": {}}
    data: dict[str, Any] = {"passes": kb.training.passes, "corrections": kb.training.corrections} | asdict(kb.training)
    by_category = {key: dict(zip(kb.categories, data[key], strict=True)) for key in ("weights", "bias")}
    return data | by_category | {"misses": kb.misses}
