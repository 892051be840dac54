"""kbshell report and serve."""

import sys
from argparse import Namespace

from kbshell.cli.why import finished, saved
from kbshell.consulting.consultation import Consultation
from kbshell.knowledge_base import Followed, KnowledgeBase, is_knowledge_base, load
from kbshell.presentation.wording.training_words import cautions_document
from kbshell.terminal.drawing import show, tell


def report(options: Namespace) -> None:
    from kbshell.report.files import report

    subject: KnowledgeBase | Consultation
    if options.file and is_knowledge_base(options.file):
        subject = load(options.file)
    else:
        finished(subject := saved(options.file))
    text = report(subject, options.output)
    if options.output:
        tell(f"Wrote {options.output}.")
    else:
        print(text, end="")


def serve(options: Namespace) -> None:
    from kbshell.web.server import serve

    followed = Followed(options.kb)
    show(cautions_document(followed.kb), sys.stderr)
    serve(
        followed,
        options.host,
        options.port,
        options.allow_host,
        options.max_consultations,
        lambda url: tell(f"Serving {options.kb} at {url} until Ctrl-C."),
    )
