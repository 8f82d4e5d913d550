"""Train and test files that Hugging Face `datasets` loads."""

import zipfile
from typing import BinaryIO

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import codebook, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.transfer.exporting.archive import add_table, add_text

TEST_SHARE = 0.2
FEWEST_SAMPLED = 10

_CARD = """\
---
configs:
- config_name: default
  data_files:
  - split: train
    path: train.parquet
  - split: test
    path: test.parquet
---

# {title}

People's labels for the {kind} variable `{name}`: {train:,} items to train on and {test:,} to test.
{origin}
No text is in both files. Unpack this zip and load its folder with `datasets.load_dataset(FOLDER)`.
"""
_ORIGIN = {
    True: "The test items are from the study's random sample; weight them by 1 / `inclusion_probability`.",
    False: "The test items are a random part of the labelled items, which need not resemble the corpus.",
}


def split(study: Study, variable: Variable) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """Train, test, and whether the test items are from the random sample."""
    settled = labels.settled(study, variable)
    rows = items.table(study, settled.index)[["id", "text"]].assign(
        label=settled if variable.multi else settled.infer_objects(),
        inclusion_probability=sample.inclusion_probabilities(study),
    )
    rows = rows[rows["text"] != ""]
    sampled = rows.index.isin(sample.counted_members(study))
    rows["inclusion_probability"] = rows["inclusion_probability"].where(sampled, 0.0)
    from_sample = bool(sampled.sum() >= FEWEST_SAMPLED)
    pool = np.random.default_rng(study.seed).permutation(rows.index[sampled] if from_sample else rows.index)
    tested = rows.index.isin(pool[: max(1, round(TEST_SHARE * len(rows)))])
    train = rows[~rows["text"].isin(rows["text"][tested])]
    if train.empty:
        raise UserError(f"{variable.name} has too few labelled texts to divide; code more items first.")
    return train, rows[tested], from_sample


def write_dataset(study: Study, file: BinaryIO, name: str | None = None) -> None:
    variable = codebook.variable(study, name)
    train, test, from_sample = split(study, variable)
    card = _CARD.format(
        title=study.title,
        kind=variable.kind,
        name=variable.name,
        train=len(train),
        test=len(test),
        origin=_ORIGIN[from_sample],
    )
    with zipfile.ZipFile(file, "w") as archive:
        add_text(archive, "README.md", card)
        add_table(archive, "train.parquet", train)
        add_table(archive, "test.parquet", test)
