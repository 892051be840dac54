"""kbshell serve."""

import sys
from collections.abc import Sequence

import click

from kbshell.cli.options import kb_argument, language_option
from kbshell.consulting.following import Followed
from kbshell.presentation.language import say
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.speaking import LANGUAGE, speaking
from kbshell.terminal.drawing import show, tell


@click.command(help=say("Offer consultations in the browser, and a JSON API."))
@kb_argument
@click.option("--edit", is_flag=True, help=say("print a link to the workbench, and create KB if it isn't there"))
@click.option("--port", default=8000, metavar="N", help=say("default: 8000; 0 takes a free one"))
@click.option("--host", default="127.0.0.1", help=say("the address to listen on (default: this machine only)"))
@click.option("--allow-host", metavar="NAME", multiple=True, help=say("a further name to answer to"))
@click.option("--max-consultations", default=10_000, metavar="N", help=say("the most to store (default: 10000)"))
@language_option
def serve(kb: str, edit: bool, port: int, host: str, allow_host: Sequence[str], max_consultations: int) -> None:
    from kbshell.web import server

    workshop = None
    if edit:
        from kbshell.authoring.workshop import Workshop

        workshop = Workshop(kb)
    followed = Followed(workshop.root if workshop else kb, unfinished=edit)

    def ready(url: str, owners_link: str) -> None:
        with speaking(LANGUAGE.get() or followed.language):
            show(cautions_document(followed.loaded) if followed.loaded else [], sys.stderr)
            tell(say("Serving {kb} at {url} until Ctrl-C.", kb=kb, url=url))
            if owners_link:
                tell(say("Your workbench. Keep this link to yourself: {url}", url=owners_link))

    server.serve(followed, server.Serving(host, port, allow_host, max_consultations), workshop, ready)
