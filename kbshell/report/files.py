"""Reports as files."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from kbshell.analysis.checking import check_definition
from kbshell.consulting.comparison import histories
from kbshell.consulting.consultation import Consultation
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.resuming import today
from kbshell.errors import Error
from kbshell.model.definition import language_named
from kbshell.presentation.document import Document
from kbshell.presentation.renderers.html import as_html
from kbshell.presentation.renderers.markdown import as_markdown
from kbshell.presentation.wording.comparison_words import comparison_report, comparison_title
from kbshell.presentation.wording.overview_words import knowledge_base_report
from kbshell.presentation.wording.report_words import consultation_report
from kbshell.speaking import LANGUAGE, speaking
from kbshell.storage.results import write_text

_FORMATS = {".html": as_html, ".htm": as_html, ".md": as_markdown, ".markdown": as_markdown}

Subject = Consultation | KnowledgeBase | Sequence[Consultation]


def report(subject: Subject, output: str | PathLike[str] | None = None, language: str = "") -> str:
    """A report as Markdown or, written to `output`, in the format that its name ends in. Several consultations are
    compared. By default it is in the knowledge base's language."""
    render = _FORMATS.get(Path(output).suffix.lower()) if output else as_markdown
    if render is None:
        raise Error("wrong_ending", path=output, endings=[".html", ".md"])
    subjects = [subject] if isinstance(subject, Consultation) else subject
    if not subjects:
        raise Error("nothing_to_report")
    kb = subjects if isinstance(subjects, KnowledgeBase) else max(subjects, key=lambda each: each.date).kb
    with speaking(language_named(language) if language else LANGUAGE.get() or kb.form.language):
        text = render(*_titled(subjects))
    if output:
        write_text(Path(output).expanduser(), text, subject.folder if isinstance(subject, KnowledgeBase) else None)
    return text


def _titled(subject: KnowledgeBase | Sequence[Consultation]) -> tuple[str, Document]:
    if isinstance(subject, KnowledgeBase):
        return subject.title, knowledge_base_report(subject, check_definition(subject.folder, subject.definition))
    if subject[1:]:
        return comparison_title(compared := histories(subject)), comparison_report(compared)
    return subject[0].kb.title, consultation_report(subject[0], today(subject[0]))
