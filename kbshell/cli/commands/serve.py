"""kbshell serve."""

import sys
from collections.abc import Sequence

import click

from kbshell.cli.options import kb_argument, language_option
from kbshell.consulting.knowledge_base import Followed
from kbshell.presentation.language import say
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.speaking import speak
from kbshell.terminal.drawing import show, tell


@click.command(help=say("Offer consultations in the browser, and a JSON API."))
@kb_argument
@click.option("--port", default=8000, metavar="N", help=say("default: 8000; 0 takes a free one"))
@click.option("--host", default="127.0.0.1", help=say("the address to listen on (default: this machine only)"))
@click.option("--allow-host", metavar="NAME", multiple=True, help=say("a further name to answer to"))
@click.option("--max-consultations", default=10_000, metavar="N", help=say("the most to store (default: 10000)"))
@language_option
def serve(kb: str, port: int, host: str, allow_host: Sequence[str], max_consultations: int) -> None:
    from kbshell.web import server

    followed = Followed(kb)
    speak(followed.kb.form.language)
    show(cautions_document(followed.kb), sys.stderr)
    server.serve(
        followed,
        host,
        port,
        allow_host,
        max_consultations,
        lambda url: tell(say("Serving {kb} at {url} until Ctrl-C.", kb=kb, url=url)),
    )
