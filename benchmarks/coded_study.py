"""Fully labelled data sets as studies, which a simulated coder codes through the real queue and learner."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from annotator.coding.queue import answers, leases
from annotator.coding.queue.answers import Answer
from annotator.core import cache, codebook, coders, items, labels
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import About, Study
from annotator.model.training import training, training_corpus
from tests.support.datasets import read

BATCH = 50


@dataclass
class LabelledSet:
    """`table` has id, text, group and the true label, indexed by `item`."""

    table: pd.DataFrame
    held: training_corpus.TrainingCorpus | None = None

    @classmethod
    def read(cls, name: str) -> "LabelledSet":
        table = read(name)[["id", "text", "group", "label"]]
        return cls(table.set_axis(pd.RangeIndex(1, len(table) + 1, name="item")))

    def truth(self, variable: Variable) -> np.ndarray:
        return labels.indicators(variable, self.table["label"])

    @contextmanager
    def study(self, seed: int) -> Iterator[Study]:
        """A new study of all the items. Features use no labels, so they are made once for all seeds."""
        with (
            tempfile.TemporaryDirectory() as folder,
            Study.create(Path(folder, "study.db"), About(seed=seed)) as study,
        ):
            items.add_items(study, self.table.drop(columns="label"), "benchmark")
            categories = tuple(map(Category, sorted(self.table["label"].unique())))
            codebook.save(study, Codebook("", (Variable("label", categories=categories),)))
            if self.held is None:
                self.held = training_corpus.training_corpus(study)
                if self.held.problem:
                    raise SystemExit(self.held.problem)
            with patch.object(training_corpus, "material", lambda *_: self.held):
                yield study
            shutil.rmtree(cache.folder(study), ignore_errors=True)

    def code(self, study: Study, count: int, ranked: bool = True) -> None:
        """Answer so many items rightly, ranking afresh after each batch as the server's worker would."""
        coder, book, variable = (
            coders.add(study, "Simulated", "expert"),
            codebook.current(study),
            codebook.variable(study),
        )
        for done in range(0, count, BATCH):
            ranking = training.rank(study, self.held)[0] if ranked else []
            with study.write():
                for round_id, item in leases.hand(
                    study, coder, "tab", min(BATCH, count - done), iter(ranking), 0
                ):
                    values = {variable.id: (int(variable.value(self.table.at[item, "label"])),)}
                    answers.record(
                        study,
                        coder,
                        Answer(str(item), "tab", round_id, item, "coded", book.version, values),
                        0,
                    )
