"""A knowledge base, loaded and trained.

Whatever only some commands need is imported where it is used, since a cached one needs no reader or trainer.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from kbshell.consulting.consultation import Consultation
from kbshell.consulting.edition import Classifier
from kbshell.consulting.entries import Mode
from kbshell.errors import Error
from kbshell.model.definition import Definition, method_named
from kbshell.model.system import CROWD
from kbshell.model.training import Observer, Trained
from kbshell.storage import folders
from kbshell.storage.cache import cached

if TYPE_CHECKING:
    from kbshell.analysis.evaluation import Evaluation
    from kbshell.explaining.learned_rules import LearnedRules

MOST_FOR_SECOND_OPINION = 10_000
"""With more examples than this, learning rules takes too long for `why` to wait for."""


class KnowledgeBase(Classifier):
    """`training` is None with rules only. `misses` are the references that aren't reproduced."""

    def __init__(self, folder: Path, trained: Trained, definition: Callable[[], Definition], key: list[bytes]) -> None:
        super().__init__(trained.system, folders.source_of(folder))
        self.folder, self._definition, self._key = folder, definition, key
        self.training, self.misses, self._examples = trained.training, trained.misses, trained.examples

    def __repr__(self) -> str:
        return f"KnowledgeBase({self.source!r})"

    @property
    def definition(self) -> Definition:
        """What its files said when it was loaded."""
        return self._definition()

    @property
    def method(self) -> str:
        return self.training.method if self.training else "rules only"

    def consult(self, mode: Mode = "settled", subject: str = "") -> Consultation:
        return Consultation(self, mode, subject)

    def learned_rules(self) -> "LearnedRules":
        """A complete and consistent rule system for the references and cases."""

        def learn() -> "LearnedRules":
            from kbshell.explaining.learned_rules import learn_rules

            return learn_rules(self.form, self.definition.references, self.definition.cases)

        return cached([b"learned rules", *self._key], learn)

    @cached_property
    def second_opinions(self) -> "LearnedRules | None":
        if not 0 < self._examples <= MOST_FOR_SECOND_OPINION:
            return None
        return self.learned_rules().supported_by(CROWD if self.system.reach else 1)

    def evaluate(
        self, test: str | PathLike[str] | None = None, compare: bool = False, sheet: str = "", encoding: str = ""
    ) -> "Evaluation":
        """Accuracy on a labelled table, or else by cross-validation. `compare` tries every method."""
        from kbshell.analysis.evaluation import evaluate

        return evaluate(self, Path(test) if test else None, compare, sheet, encoding)

    def replay_training(self, observer: Observer) -> None:
        """Train again, showing the observer each presentation of the classic method."""
        from kbshell.learning.methods import train

        train(self.definition, observer=observer)


def load(name: str | PathLike[str], method: str = "") -> KnowledgeBase:
    """Load and train a folder, or a shipped knowledge base by name. `method` overrides the one in kb.toml."""
    folder = folders.find(name)
    return from_contents(folder, folders.read_contents(folder), method_named(method))


class Followed:
    """A knowledge base that follows its files. While they can't be loaded, it stays as it last was."""

    def __init__(self, name: str | PathLike[str]) -> None:
        self._folder = folders.find(name).absolute()
        self._stamp = folders.stamp(self._folder)
        self.kb = load(self._folder)

    def refresh(self) -> None:
        """Raises Error once for each change that can't be loaded."""
        if (stamp := folders.stamp(self._folder)) != self._stamp:
            self._stamp = stamp
            self.kb = load(self._folder)


def from_contents(folder: Path, contents: folders.Contents, method: str = "") -> KnowledgeBase:
    @cache
    def definition() -> Definition:
        from kbshell.consulting.parsing import parse

        parsed = parse(folder, contents)
        return replace(parsed, method=replace(parsed.method, name=method)) if method else parsed

    def trained() -> Trained:
        from kbshell.consulting.building import build

        return build(folder, definition())

    key = [method.encode(), *(part for name in sorted(contents) for part in (name.encode(), contents[name]))]
    return KnowledgeBase(folder, cached(key, trained), definition, key)


def is_knowledge_base(name: str | PathLike[str]) -> bool:
    return Path(name).is_dir() or folders.exists(folders.SHIPPED / name)


def available() -> dict[str, str]:
    """The titles of the knowledge bases in the current folder and of the shipped ones, by name."""
    from kbshell.consulting.parsing import title_of

    titles: dict[str, str] = {}
    for folder in (*folders.knowledge_bases_in(Path()), *folders.knowledge_bases_in(folders.SHIPPED)):
        try:
            titles.setdefault(folder.name, title_of(folder))
        except Error as error:
            titles.setdefault(folder.name, str(error))
    return titles
