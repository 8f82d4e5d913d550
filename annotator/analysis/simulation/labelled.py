"""The labelled texts that a simulation replays, from a file or from a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import labels
from annotator.core.codebook import Variable
from annotator.core.codebook.model import DEFAULT_VARIABLE
from annotator.core.study import Study
from annotator.files import names
from annotator.files.tables import read_chunks
from annotator.model.evaluation.scored_items import readable_labels
from annotator.model.training import machine_answers
from annotator.model.training.sources import Sources, sources_of
from annotator.transfer.importing import answers, columns, vocabulary
from learner.machines import Answers

FEWEST_TEXTS = 20
MOST_TEXTS = 100_000
MOST_ON_THEIR_OWN = 0.8  # of the texts may have a label that no other has


@dataclass(frozen=True, eq=False)
class LabelledTexts:
    """`y` is texts x the variable's categories. `test` marks a test file's texts, if there was one."""

    source: str
    variable: Variable
    table: pd.DataFrame  # `text`, and the columns that `sources` reads
    y: np.ndarray
    test: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    sources: Sources = field(default_factory=Sources)
    machines: Sequence[Answers] = ()

    def __post_init__(self) -> None:
        pool = np.ones(len(self.y), dtype=bool) if self.test is None else ~self.test
        if self.table["text"][pool].nunique() < FEWEST_TEXTS:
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
    machines: tuple[str, ...] = ()  # columns of machines' labels
    context: tuple[str, ...] = ()  # columns of neighbouring text
    columns: tuple[str, ...] = ()  # columns of other facts


def of_study(study: Study, variable: Variable) -> LabelledTexts:
    known, sources = readable_labels(study, variable), sources_of(study)
    table, y = sources.table(study, known.index.to_numpy()), labels.indicators(variable, known)
    given = machine_answers.among(study, variable, known.index, np.ones(len(known), dtype=bool))
    machines = [replace(each, coverage=None) for each in given]
    return LabelledTexts("this study", variable, table, y, sources=sources, machines=machines)


def of_file(chosen: LabelledFile) -> LabelledTexts:
    path, test_path = chosen.path, chosen.test
    notes: list[str] = []
    rows = _rows(path, chosen, notes).assign(test=False)
    if test_path:
        tests = _rows(test_path, chosen, notes, is_test=True).assign(test=True)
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
    if not chosen.separator and (~rows["label"].duplicated(keep=False)).mean() > MOST_ON_THEIR_OWN:
        raise UserError(
            f"Nearly every text of {path.name} has a label of its own, as in a column of ids; "
            "choose the column that holds the categories.",
            "label",
        )
    given = answers.read_labels(rows["label"], None, chosen.separator, {})
    variable = answers.extended(
        Variable(DEFAULT_VARIABLE, "multi-label" if chosen.separator else "nominal"), given
    )
    test = rows["test"].to_numpy(dtype=bool) if test_path else None
    machines = [
        _machine(name, rows[_own(name)], variable, chosen.separator, notes) for name in chosen.machines
    ]
    sources = Sources(tuple(map(_own, chosen.context)), tuple(map(_own, chosen.columns)))
    y = labels.indicators(variable, given)
    return LabelledTexts(path.name, variable, rows, y, test, tuple(notes), sources, machines)


def _own(column: str) -> str:
    """A name that cannot be taken for `text`, `label` or `test`."""
    return f"column {column}"


def _machine(
    name: str, cells: pd.Series, variable: Variable, separator: str | None, notes: list[str]
) -> Answers:
    """An empty cell is no answer, and so is one that names a category which no label has."""
    cells = cells.map(vocabulary.plain)
    parts = [cell.split(separator) if separator else [cell] for cell in cells]
    found = [[variable.find(part.strip()) for part in each] for each in parts]
    rows = np.flatnonzero([all(each) for each in found])
    if not len(rows):
        raise UserError(
            f"No cell of {name} names one of the labels' categories; spell them alike.", "machine"
        )
    if unknown := (cells != "").sum() - len(rows):
        notes.append(
            f"{name} names no known category for {counted(unknown, 'text')}, which counts as no answer."
        )
    y = np.array([[category in found[row] for category in variable.standing] for row in rows])
    return Answers(name, rows, y, variable.multi)


def proposal(path: Path) -> tuple[list[str], LabelledFile]:
    """The file's columns, and those that look like its texts and labels."""
    head = next(read_chunks(path))
    text = columns.propose_text(head)
    rest = [name for name in head if name != text]
    alike = (name for name in rest if vocabulary.is_categorical(head[name]))
    return list(head), LabelledFile(path, None, text, names.find(rest, names.LABEL) or next(alike, None))


def _rows(path: Path, chosen: LabelledFile, notes: list[str], is_test: bool = False) -> pd.DataFrame:
    chunks = []
    for chunk in read_chunks(path):
        chunks.append(chunk)
        if sum(map(len, chunks)) > MOST_TEXTS:
            raise UserError(f"{path.name} has over {MOST_TEXTS:,} rows; simulate on a random sample of them.")
    table = pd.concat(chunks).fillna("")
    text = table[names.named(table, chosen.text or "text", path.name)]
    label = table[names.named(table, chosen.label or "label", path.name)].map(vocabulary.plain)
    own = names.named(table, chosen.label or "label", path.name)
    if any(
        names.key(name) == names.key(own) for name in (*chosen.machines, *chosen.context, *chosen.columns)
    ):
        raise UserError(f"The column {own} holds the labels, so the classifier may not read it as well.")
    marked = label.isin(vocabulary.MISSING)
    # As in an import of codings, NA is a missing value among numbers and a word among words.
    missing = marked & answers.all_numbers(set(label[~marked]) - {""})
    if marks := ", ".join(sorted(set(label[marked]))):
        notes.append(f"In {path.name}, {marks} was read as {'no label' if missing.any() else 'a category'}.")
    unusable = columns.blank(text) | missing | ((label == "") & (not chosen.separator))
    if unusable.any():
        notes.append(f"Left out of {path.name}: {counted(unusable.sum(), 'row')} without a text or a label.")
    rows = pd.DataFrame({"text": text, "label": label})
    for name in (*chosen.machines, *chosen.context, *chosen.columns):
        # New texts may well lack a machine's answers.
        absent = is_test and name in chosen.machines and not names.find(table.columns, [names.key(name)])
        rows[_own(name)] = "" if absent else table[names.named(table, name, path.name)]
    return rows[~unusable].reset_index(drop=True)
