"""What the benchmarks share: tables with fixed folds, kbshell through its public API, and scikit-learn's inputs."""

import csv
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import kbshell

SCRATCH = tempfile.TemporaryDirectory()
os.environ["KBSHELL_CACHE"] = str(Path(SCRATCH.name, "cache"))
os.environ["KBSHELL_SESSIONS"] = str(Path(SCRATCH.name, "sessions"))


@dataclass(frozen=True)
class Data:
    """A table whose last column is the category."""

    name: str
    header: list[str]
    rows: list[list[str]]

    @property
    def labels(self) -> np.ndarray:
        return np.array([row[-1] for row in self.rows])

    @property
    def is_references(self) -> bool:
        """With one row per category there is nothing to hold out."""
        return len(set(self.labels)) == len(self.rows)

    def part(self, which: np.ndarray) -> Data:
        return Data(self.name, self.header, [self.rows[i] for i in which])

    def hidden(self, share: float, seed: int = 0, most: float | None = None) -> Data:
        """With each answer turned to don't know by that chance or, per row, by one from there up to `most`."""
        random = np.random.default_rng(seed)
        shares = random.uniform(share, most or share, len(self.rows))
        rows = [
            [*("?" if random.random() < own else cell for cell in row[:-1]), row[-1]]
            for row, own in zip(self.rows, shares, strict=True)
        ]
        return Data(self.name, self.header, rows)

    def joined(self, *others: Data) -> Data:
        return Data(self.name, self.header, [row for part in (self, *others) for row in part.rows])

    def folds(self) -> list[tuple[Data, Data]]:
        """The training and test rows of each fold: the row number mod 5."""
        if self.is_references:
            return [(self, self)]
        fold = np.arange(len(self.rows)) % 5
        return [(self.part(np.flatnonzero(fold != k)), self.part(np.flatnonzero(fold == k))) for k in range(5)]

    def write(self) -> Path:
        path = Path(tempfile.mkdtemp(dir=SCRATCH.name), f"{self.name}.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([self.header, *self.rows])
        return path

    def knowledge_base(self, as_references: bool = False) -> kbshell.KnowledgeBase:
        path = self.write()
        kind = "references" if as_references or self.is_references else "cases"
        return kbshell.import_table(path.with_name("kb"), **{kind: path}).kb

    def answers(self, kb: kbshell.KnowledgeBase) -> list[dict[str, str]]:
        """Each row by question id. An option that training never saw can only be answered don't know."""
        at = {q.id: self.header.index(q.source.column or q.id) for q in kb.questions}
        return [{q.id: row[at[q.id]] if q.accepts(row[at[q.id]]) else "?" for q in kb.questions} for row in self.rows]


def tables(*only: str) -> list[Data]:
    """The CSV files in the folder given on the command line."""
    if len(sys.argv) < 2:
        sys.exit(f"usage: python {sys.argv[0]} DATA_FOLDER")
    found = []
    for path in sorted(Path(sys.argv[1]).glob("*.csv")):
        if not only or path.stem in only:
            header, *rows = csv.reader(path.read_text("utf-8").splitlines())
            found.append(Data(path.stem, header, rows))
    return found


def one_hot(train: Data, test: Data) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The peers' inputs for both parts, and each input's column. A number with many values stays one input."""
    blocks, owners = [], []
    for position, column in enumerate(zip(*(row[:-1] for row in train.rows + test.rows), strict=True)):
        cells = np.array(column)
        values = np.unique(cells[: len(train.rows)])
        if len(values) > 20 and all(value.replace(".", "").lstrip("-").isdecimal() for value in set(cells) - {"?"}):
            numbers = np.where(cells == "?", "nan", cells).astype(float)
            seen = numbers[: len(train.rows)]
            blocks.append(np.nan_to_num((numbers - np.nanmean(seen)) / np.nanstd(seen))[:, None])
        else:
            blocks.append(cells[:, None] == values)
        owners += [position] * blocks[-1].shape[1]
    inputs = np.hstack(blocks).astype(float)
    return inputs[: len(train.rows)], inputs[len(train.rows) :], np.array(owners)


def report(columns: list[str], results: dict[str, list[float]], decimals: int = 1) -> dict[str, float]:
    """Print a Markdown table with a row of means, and return those."""
    means = np.nanmean(list(results.values()), axis=0)
    print("| table | " + " | ".join(columns) + " |\n|" + "---|" * (len(columns) + 1))
    for name, row in (results | {"**mean**": means}).items():
        print(f"| {name} | " + " | ".join("" if np.isnan(v) else f"{v:.{decimals}f}" for v in row) + " |")
    return dict(zip(columns, means, strict=True))
