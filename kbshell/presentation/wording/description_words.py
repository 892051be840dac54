"""Many references at once, each as a short description or a column of a grid."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kbshell.model.cell import ANY, BLANK
from kbshell.model.descriptions import References
from kbshell.model.questionnaire import Questionnaire
from kbshell.presentation.wording.answer_words import asked, cell_words

_MOST_SIGNS = 8


class Description(NamedTuple):
    """Questions, each with what is said of it, and how many `more` there are."""

    signs: list[tuple[str, str]]
    more: int


class Describer:
    """It puts each distinct cell into words once."""

    def __init__(self, questions: Questionnaire, references: References) -> None:
        self._questions, self._rows = questions, references.rows
        self._words = cache(lambda q, code: cell_words(questions[q], self._rows.known[q][code]))

    def cell(self, at: int, q: int) -> str:
        """Nothing for a blank."""
        code = int(self._rows.codes[at, q])
        return "" if self._rows.known[q][code] == BLANK else str(self._words(q, code))

    def description(self, at: int) -> Description:
        """Of a long one, what the fewest others say too."""
        cells, codes = self._rows.cells(at), self._rows.codes
        said = [q for q, cell in enumerate(cells) if cell.parts] or [q for q, cell in enumerate(cells) if cell == ANY]
        sharing = (codes[:, said] == codes[at, said]).sum(axis=0)
        telling = sorted(said[i] for i in np.argsort(sharing, kind="stable")[:_MOST_SIGNS])
        return Description([(asked(self._questions[q]), self.cell(at, q)) for q in telling], len(said) - len(telling))
