"""A draft as it is after one edit, and what training makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from kbshell.analysis.checking import Check, Problem, check_definition, reference_problems
from kbshell.consulting.edition import Edition
from kbshell.errors import FileError, Message
from kbshell.learning.assembling import assemble, with_prior
from kbshell.learning.default import CaseMemory
from kbshell.model.definition import Definition, Form
from kbshell.model.system import System
from kbshell.prolog.compiling import compile_rules
from kbshell.storage.folders import RULES


@dataclass(frozen=True)
class Origins:
    """What each question and category is called in the saved knowledge base. A new one isn't there."""

    questions: Mapping[str, str]
    categories: Mapping[str, str]

    @classmethod
    def of(cls, form: Form) -> Origins:
        return cls({id: id for id in form.questions.positions}, {name: name for name in form.categories})

    def with_question(self, old: str, new: str | None) -> Origins:
        """After it was renamed or, with None, removed."""
        return replace(self, questions=_renamed(self.questions, old, new))

    def with_category(self, old: str, new: str | None) -> Origins:
        return replace(self, categories=_renamed(self.categories, old, new))


def _renamed(origins: Mapping[str, str], old: str, new: str | None) -> dict[str, str]:
    return {name: saved for now, saved in origins.items() if (name := new if now == old else now)}


class Trainer:
    """Trains one draft's revisions, and remembers the slow parts that an edit usually leaves as they were."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._compile = lru_cache(maxsize=2)(partial(compile_rules, path=str(folder / RULES)))
        self._memory = CaseMemory()

    def train(self, definition: Definition) -> System:
        return assemble(definition, self._compile(definition.rules, definition.form), self._memory)


@dataclass(frozen=True, eq=False)
class Revision:
    """`summary` says what the edit was."""

    definition: Definition
    origins: Origins
    summary: Message
    trainer: Trainer

    @cached_property
    def system(self) -> System:
        return self.trainer.train(self.definition)

    @cached_property
    def edition(self) -> Edition:
        """To try answers on. A whole takes its parts' grades."""
        return Edition(with_prior(self.system, self.definition), "")

    @cached_property
    def check(self) -> Check:
        try:
            trained = self.system
        except FileError:  # A fault in the rules, which the check reports.
            trained = None
        return check_definition(self.trainer.folder, self.definition, trained)

    @cached_property
    def problems(self) -> list[Problem]:
        return [problem for problem in reference_problems(self.definition, self.system) if problem.level == "error"]

    def problems_since(self, saved: Revision) -> list[Problem]:
        """Those that the saved revision doesn't have too, under whatever names."""
        known = {saved._signature(problem) for problem in saved.problems} if self.problems else set()
        return [problem for problem in self.problems if self._signature(problem) not in known]

    def _signature(self, problem: Problem) -> object:
        return problem.kind, frozenset(
            (self.origins.questions.get(id), answer) for id, answer in problem.example.items()
        )
