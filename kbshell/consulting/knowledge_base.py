"""A knowledge base, loaded and trained.

Whatever only some commands need is imported where it is used, since a cached one needs no reader or trainer.
"""

from collections.abc import Collection
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Edition
from kbshell.consulting.fingerprints import with_parts
from kbshell.errors import Error
from kbshell.model.definition import Definition, Mode, method_named
from kbshell.model.system import System
from kbshell.model.training import Observer
from kbshell.storage import folders
from kbshell.storage.cache import cached
from kbshell.storage.open_folder import OpenFolder

if TYPE_CHECKING:
    from kbshell.analysis.classification import Classification
    from kbshell.analysis.evaluation import Evaluation
    from kbshell.explaining.learned_rules import LearnedRules


class KnowledgeBase(Edition):
    """An edition that has its files too, and so its cases.

    `training` is None with rules only, or `strict`. `misses` are the references that aren't reproduced.
    `parts` are the knowledge bases in its subfolders, by the ids of the questions that they answer.
    """

    def __init__(self, opened: OpenFolder, method: str = "") -> None:
        """`method` overrides the one in kb.toml."""
        self.folder, self._opened, self._method = opened.path, opened, method
        parts = [KnowledgeBase(OpenFolder.at(path)) for path in opened.part_paths]
        self._key: list[bytes] = [
            method.encode(),
            *(each for part in parts for each in (b"part", *part._key)),
            *(
                part
                for name, data in sorted(opened.contents.items())
                if name != folders.TESTS
                for part in (name.encode(), data)
            ),
        ]
        system = cached(self._key, self._trained)
        self.parts = {question.id: part for question, part in zip(system.form.parts, parts, strict=True)}
        super().__init__(
            with_parts(system, {id: part.system for id, part in self.parts.items()}), folders.source_of(opened.path)
        )
        self.training, self.method = self.system.training, self.system.method
        self.misses = list(self.system.misses)

    def __repr__(self) -> str:
        return f"KnowledgeBase({self.source!r})"

    @cached_property
    def definition(self) -> Definition:
        """What its files said when it was loaded."""
        from kbshell.consulting.parsing import parse

        parsed = parse(self._opened)
        return parsed.with_method(self._method) if self._method else parsed

    def _trained(self) -> System:
        from kbshell.consulting.building import build

        return build(self.folder, self.definition)

    def consult(self, mode: Mode | None = None, subject: str = "", date: str = "") -> Consultation:
        """By default, in the mode that kb.toml names, and dated now."""
        return Consultation(self, mode, subject, date)

    def learned_rules(self) -> LearnedRules:
        """A complete and consistent rule system for the references and cases."""

        def learn() -> LearnedRules:
            from kbshell.explaining.learned_rules import learn_rules
            from kbshell.learning.described import exemplars

            return learn_rules(self.system.form, exemplars(self.system, self.definition), self.definition.cases)

        return cached([b"learned rules", *self._key], learn)

    def classify_table(
        self, table: str | PathLike[str], why: bool = False, sheet: str = "", encoding: str = ""
    ) -> Classification:
        """The verdicts of a CSV file's or a workbook's rows, which are read as the result is used."""
        from kbshell.analysis.classification import Classification

        return Classification(self.stages.hierarchy, Path(table), why, sheet, encoding)

    def consultations_in(
        self,
        table: str | PathLike[str],
        rows: Collection[int] = (),
        subjects: Collection[str] = (),
        sheet: str = "",
        encoding: str = "",
    ) -> list[Consultation]:
        """A table's rows as unsaved consultations: all, or only these `rows` or `subjects`."""
        from kbshell.consulting.table_rows import consultations_in

        return consultations_in(self, Path(table), rows, subjects, sheet, encoding)

    def evaluate(
        self, test: str | PathLike[str] | None = None, compare: bool = False, sheet: str = "", encoding: str = ""
    ) -> Evaluation:
        """Accuracy on a labelled table, or else by cross-validation. `compare` tries every method."""
        from kbshell.analysis.evaluation import evaluate

        return evaluate(self.system, self.definition, Path(test) if test else None, compare, sheet, encoding)

    def replay_training(self, observer: Observer) -> None:
        """Train again, showing the observer each presentation of the classic method."""
        from kbshell.learning.methods import train

        train(self.definition, observer=observer)


def load(name: str | PathLike[str], method: str = "") -> KnowledgeBase:
    """Load and train a folder, or a shipped knowledge base by name. `method` overrides the one in kb.toml."""
    return KnowledgeBase(OpenFolder.to_read(name), method_named(method))


def is_knowledge_base(name: str | PathLike[str]) -> bool:
    return Path(name).is_dir() or folders.shipped(name) is not None


def available() -> dict[str, str]:
    """The titles of the knowledge bases in the current folder and of the shipped ones, by name."""
    from kbshell.consulting.parsing import form_in

    titles: dict[str, str] = {}
    for folder in (*folders.knowledge_bases_in(Path()), *folders.knowledge_bases_in(folders.SHIPPED)):
        try:
            titles.setdefault(folder.name, form_in(folder).title)
        except Error as error:
            titles.setdefault(folder.name, str(error))
    return titles
