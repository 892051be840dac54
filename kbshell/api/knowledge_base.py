"""A knowledge base, loaded and trained."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from kbshell.api.classifier import Classifier
from kbshell.api.consultation import Consultation, Mode
from kbshell.errors import Error, FileError, listed
from kbshell.learning.classic import Observer
from kbshell.learning.classic import Presentation as Presentation
from kbshell.learning.training import Training, train
from kbshell.model.definition import Definition, method_named, reference_faults
from kbshell.model.system import System
from kbshell.prolog.rules import compile_rules
from kbshell.storage import files, folders
from kbshell.storage.settings import parse_settings


@dataclass(frozen=True)
class Miss:
    """A reference that doesn't get its own category. `gets` is the verdict, the tied categories, or empty."""

    row: int
    name: str
    category: str
    gets: list[str]
    cause: str


class KnowledgeBase(Classifier):
    """`training` is None for a knowledge base with rules only."""

    def __init__(self, folder: Path, definition: Definition) -> None:
        self.folder, self.definition = folder, definition
        form, references = definition.form, definition.references
        for positions, cause in reference_faults(form, references):
            rows = listed(references.lines[i] for i in positions)
            raise FileError(folder / folders.REFERENCES, cause, f"{'rows' if positions[1:] else 'row'} {rows}")
        rules = compile_rules(definition.rules, form, str(folder / folders.RULES))
        self.training: Training | None = None
        card = None
        if len(references) or len(definition.cases):
            card, self.training = train(definition)
        elif not rules.of_kind("conclude"):
            cause = "there are no references, cases or conclude rules to give a verdict from. Add a reference."
            raise FileError(folder / folders.REFERENCES, cause)
        shipped = folder.resolve().parent == folders.SHIPPED
        system = System(form, card, rules, references.take(references.order()))
        super().__init__(system, folder.name if shipped else str(folder.resolve()))

    def __repr__(self) -> str:
        return f"KnowledgeBase({self.source!r})"

    def consult(self, mode: Mode = "settled", subject: str = "") -> Consultation:
        return Consultation(self, mode, subject)

    def replay_training(self, observer: Observer) -> None:
        """Train again, showing the observer each presentation of the classic method."""
        train(self.definition, observer)

    @cached_property
    def misses(self) -> list[Miss]:
        """The references that aren't reproduced."""
        references, names = self.definition.references, self.form.categories
        decision = self.system.decide(references.rows)
        found = []
        for i in np.flatnonzero(decision.categories != references.categories).tolist():
            own = references.categories[i]
            scores = self.system.scorecard.scores(references.rows.states[[i]])[0] if self.system.scorecard else None
            learned = scores is not None and (scores >= scores[own]).sum() == 1
            cause = "a rule overrides it" if learned else f"the {self.method} method can't learn it"
            found.append(
                Miss(
                    references.lines[i], references.names[i], names[own], [names[c] for c in decision.outcome(i)], cause
                )
            )
        return found

    @property
    def method(self) -> str:
        return self.training.method if self.training else "rules only"


def load(name: str | PathLike[str], method: str = "") -> KnowledgeBase:
    """Load and train a folder, or a shipped knowledge base by name. `method` overrides the one in kb.toml."""
    folder = folders.find(name)
    definition = folders.parse(folder, folders.read_contents(folder))
    if method:
        definition = replace(definition, method=replace(definition.method, name=method_named(method)))
    return KnowledgeBase(folder, definition)


def available() -> dict[str, str]:
    """The titles of the knowledge bases in the current folder and of the shipped ones, by name."""
    titles: dict[str, str] = {}
    for folder in (*folders.knowledge_bases_in(Path()), *folders.knowledge_bases_in(folders.SHIPPED)):
        path = folder / folders.SETTINGS
        try:
            title = parse_settings(files.decode(files.read_bytes(path, folders.MOST_BYTES[path.name]), path), path)[
                0
            ].title
        except Error as error:
            title = str(error)
        titles.setdefault(folder.name, title)
    return titles
