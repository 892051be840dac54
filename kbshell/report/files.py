"""Reports as files."""

from os import PathLike
from pathlib import Path

from kbshell.analysis.checking import check_definition
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.resuming import today
from kbshell.errors import Error
from kbshell.presentation.renderers.html import as_html
from kbshell.presentation.renderers.markdown import as_markdown
from kbshell.presentation.wording.overview_words import knowledge_base_report
from kbshell.presentation.wording.report_words import consultation_report
from kbshell.storage.results import write_text

_FORMATS = {".html": as_html, ".htm": as_html, ".md": as_markdown, ".markdown": as_markdown}


def report(subject: Consultation | KnowledgeBase, output: str | PathLike[str] | None = None) -> str:
    """A report as Markdown or, written to `output`, in the format that its name ends in."""
    render = _FORMATS.get(Path(output).suffix.lower()) if output else as_markdown
    if render is None:
        raise Error("wrong_ending", path=output, endings=[".html", ".md"])
    if isinstance(subject, Consultation):
        text = render(subject.kb.title, consultation_report(subject, today(subject)))
    else:
        text = render(
            subject.title, knowledge_base_report(subject, check_definition(subject.folder, subject.definition))
        )
    if output:
        write_text(Path(output).expanduser(), text, None if isinstance(subject, Consultation) else subject.folder)
    return text
