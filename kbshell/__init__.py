"""kbshell: an expert-system shell that learns.

Names are imported when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kbshell.errors import AnswerError, Error, FileError

if TYPE_CHECKING:
    from kbshell.authoring.creating import copy as copy
    from kbshell.authoring.creating import new as new
    from kbshell.authoring.discovery import discover as discover
    from kbshell.authoring.draft import Draft as Draft
    from kbshell.authoring.draft import check as check
    from kbshell.authoring.draft import draft as draft
    from kbshell.authoring.draft import edit as edit
    from kbshell.authoring.exporting import export as export
    from kbshell.authoring.importing import import_table as import_table
    from kbshell.authoring.reviewing import review as review
    from kbshell.authoring.saving import undo as undo
    from kbshell.consulting.consultation import Consultation as Consultation
    from kbshell.consulting.knowledge_base import KnowledgeBase as KnowledgeBase
    from kbshell.consulting.knowledge_base import load as load
    from kbshell.consulting.listing import saved_consultations as saved_consultations
    from kbshell.consulting.resuming import resume as resume
    from kbshell.consulting.verdict import Verdict as Verdict
    from kbshell.model.questions import Question as Question

_HOMES = {
    "Consultation": "consulting.consultation",
    "Draft": "authoring.draft",
    "KnowledgeBase": "consulting.knowledge_base",
    "Question": "model.questions",
    "Verdict": "consulting.verdict",
    "check": "authoring.draft",
    "copy": "authoring.creating",
    "discover": "authoring.discovery",
    "draft": "authoring.draft",
    "edit": "authoring.draft",
    "export": "authoring.exporting",
    "import_table": "authoring.importing",
    "load": "consulting.knowledge_base",
    "new": "authoring.creating",
    "resume": "consulting.resuming",
    "review": "authoring.reviewing",
    "saved_consultations": "consulting.listing",
    "undo": "authoring.saving",
}
_MODULES = {"report": "report.files", "vectors": "vectors"}
__all__ = ["AnswerError", "Error", "FileError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        import_module(f"kbshell.{_MODULES[name]}")
        return globals()[name]
    if name not in _HOMES:
        raise AttributeError(f"module 'kbshell' has no attribute {name!r}")
    return getattr(import_module(f"kbshell.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
