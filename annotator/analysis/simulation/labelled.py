"""The labelled texts that a simulation replays, from a file or from a study."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.files.tables import read_chunks
from annotator.model.training import training_corpus
from annotator.transfer.importing import answers, columns, vocabulary

FEWEST_TEXTS = 20
MOST_TEXTS = 100_000


@dataclass(frozen=True, eq=False)
class LabelledTexts:
    """`y` is texts x the variable's categories. `test` marks a test file's texts, if there was one."""

    source: str
    variable: Variable
    texts: list[str]
    y: np.ndarray
    test: np.ndarray | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        pool = np.ones(len(self.y), dtype=bool) if self.test is None else ~self.test
        if len(set(np.array(self.texts, dtype=object)[pool])) < FEWEST_TEXTS:
            raise UserError(f"{self.source} has under {FEWEST_TEXTS} different labelled texts; label more.")
        if (self.y[pool] == self.y[pool][0]).all():
            raise UserError(
                f"All texts of {self.source} have the same label; a simulation needs two or more."
            )


@dataclass(frozen=True)
class LabelledFile:
    """With a `separator`, a cell lists any number of categories, and an empty one means none of them."""

    path: Path
    test: Path | None = None
    text: str | None = None
    label: str | None = None
    separator: str | None = None


def of_study(study: Study, variable: Variable) -> LabelledTexts:
    held = training_corpus.words_alone(study)
    known = training_corpus.target(study, variable, held)
    return LabelledTexts("this study", variable, held.corpus[known.rows].texts, known.y)


def of_file(chosen: LabelledFile) -> LabelledTexts:
    path, test_path = chosen.path, chosen.test
    notes: list[str] = []
    rows = _rows(path, chosen, notes).assign(test=False)
    if test_path:
        tests = _rows(test_path, chosen, notes).assign(test=True)
        if (seen := tests["text"].isin(rows["text"])).all():
            raise UserError(f"{test_path.name} has no labelled text that {path.name} lacks; test on others.")
        if seen.any():
            notes.append(f"Left out of the test: {counted(seen.sum(), 'text')} that {path.name} has too.")
        if (
            not chosen.separator
            and not tests["label"].str.casefold().isin(rows["label"].str.casefold()).any()
        ):
            raise UserError(f"{test_path.name} has none of the categories of {path.name}; name them alike.")
        rows = pd.concat([rows, tests[~seen]], ignore_index=True)
    given = answers.read_labels(rows["label"], None, chosen.separator, {})
    variable = answers.extended(Variable("label", "multi-label" if chosen.separator else "nominal"), given)
    test = rows["test"].to_numpy(dtype=bool) if test_path else None
    return LabelledTexts(
        path.name, variable, rows["text"].tolist(), labels.indicators(variable, given), test, tuple(notes)
    )


def proposal(path: Path) -> tuple[list[str], LabelledFile]:
    """The file's columns, and those that look like its texts and labels."""
    head = next(read_chunks(path))
    text = columns.propose_text(head)
    rest = [name for name in head if name != text]
    alike = (name for name in rest if vocabulary.is_categorical(head[name]))
    return list(head), LabelledFile(path, None, text, names.find(rest, names.LABEL) or next(alike, None))


def _rows(path: Path, chosen: LabelledFile, notes: list[str]) -> pd.DataFrame:
    chunks = []
    for chunk in read_chunks(path):
        chunks.append(chunk)
        if sum(map(len, chunks)) > MOST_TEXTS:
            raise UserError(f"{path.name} has over {MOST_TEXTS:,} rows; simulate on a random sample of them.")
    table = pd.concat(chunks).fillna("")
    text = table[names.named(table, chosen.text or "text", path.name)]
    label = table[names.named(table, chosen.label or "label", path.name)].map(vocabulary.plain)
    marked = label.isin(vocabulary.MISSING)
    # As in an import of codings, NA is a missing value among numbers and a word among words.
    missing = marked & answers.all_numbers(set(label[~marked]) - {""})
    if marks := ", ".join(sorted(set(label[marked]))):
        notes.append(f"In {path.name}, {marks} was read as {'no label' if missing.any() else 'a category'}.")
    unusable = columns.blank(text) | missing | ((label == "") & (not chosen.separator))
    if unusable.any():
        notes.append(f"Left out of {path.name}: {counted(unusable.sum(), 'row')} without a text or a label.")
    return pd.DataFrame({"text": text, "label": label})[~unusable]
