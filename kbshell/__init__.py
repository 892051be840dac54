"""kbshell: an expert-system shell that learns.

Names are imported when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kbshell.errors import AnswerError, Error, FileError

if TYPE_CHECKING:
    from kbshell.api.checking import check as check
    from kbshell.api.consultation import Consultation as Consultation
    from kbshell.api.creating import copy as copy
    from kbshell.api.creating import export as export
    from kbshell.api.creating import new as new
    from kbshell.api.creating import undo as undo
    from kbshell.api.discovery import discover as discover
    from kbshell.api.draft import Draft as Draft
    from kbshell.api.draft import draft as draft
    from kbshell.api.draft import edit as edit
    from kbshell.api.importing import import_table as import_table
    from kbshell.api.knowledge_base import KnowledgeBase as KnowledgeBase
    from kbshell.api.knowledge_base import load as load
    from kbshell.api.saved import resume as resume
    from kbshell.api.saved import saved_consultations as saved_consultations
    from kbshell.api.verdict import Verdict as Verdict
    from kbshell.model.questions import Question as Question

_HOMES = {
    "Consultation": "consultation",
    "Draft": "draft",
    "KnowledgeBase": "knowledge_base",
    "Question": "creating",
    "Verdict": "verdict",
    "check": "checking",
    "copy": "creating",
    "discover": "discovery",
    "draft": "draft",
    "edit": "draft",
    "export": "creating",
    "import_table": "importing",
    "load": "knowledge_base",
    "new": "creating",
    "resume": "saved",
    "saved_consultations": "saved",
    "undo": "creating",
}
__all__ = ["AnswerError", "Error", "FileError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kbshell' has no attribute {name!r}")
    return getattr(import_module(f"kbshell.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
