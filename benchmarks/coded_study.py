"""Fully labelled data sets as studies, which a simulated coder codes through the real queue and learner."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

import pandas as pd

from annotator.coding.queue import answers, leases
from annotator.coding.queue.answers import Answer
from annotator.common.progress import quiet
from annotator.core import cache, codebook, coders, codings, items
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import About, Study
from annotator.model.training import training, training_corpus
from learner.features.corpus import Corpus
from learner.machines import Answers, Machine, machines_of
from tests.support.datasets import read

R = TypeVar("R")


@dataclass
class LabelledSet:
    """`table` has id, text, the true label and other columns, indexed by `item`."""

    name: str
    table: pd.DataFrame
    held: training_corpus.TrainingCorpus | None = None
    imitated: tuple[str, list[Machine]] | None = None

    @classmethod
    def read(cls, name: str, columns: tuple[str, ...] = ("group",)) -> "LabelledSet":
        table = read(name).drop_duplicates("id")[["id", "text", "label", *columns]]
        return cls(name, table.set_axis(pd.RangeIndex(1, len(table) + 1, name="item")))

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
                self.held = training_corpus.with_encoder(study, training_corpus.words_alone(study))
                if self.held.problem:
                    raise SystemExit(self.held.problem)
                self.held.corpus.read(quiet)
            with patch.multiple(training_corpus, training_corpus=self._corpus, machines_of=self._machines):
                yield study
            shutil.rmtree(cache.folder(study), ignore_errors=True)

    def _corpus(self, study: Study, *_: object) -> training_corpus.TrainingCorpus:
        assert self.held is not None
        return training_corpus.with_zero_shots(study, training_corpus.with_machines(study, self.held))

    def _machines(self, corpus: Corpus, given: Sequence[Answers], imitate: bool) -> list[Machine]:
        """A machine's imitation uses no labels either, so runs with the same answers share it."""
        mark = cache.fingerprint(*(each.rows.tobytes() + each.y.tobytes() for each in given))
        if self.imitated is None or self.imitated[0] != mark:
            self.imitated = mark, machines_of(corpus, given, imitate)
        return self.imitated[1]

    def add_codings(self, study: Study, coder: str, role: str, given: pd.Series) -> None:
        """Import labels that are indexed by `item`."""
        rows = pd.DataFrame({"item_id": self.table["id"], "coder": coder, "role": role, "label": given})
        codings.add_codings(study, codebook.variable(study), rows.dropna())

    def code(self, study: Study, count: int, ranked: bool = True, batch: int = 50) -> None:
        """Answer so many items rightly, ranking afresh for each batch as the server's learner would."""
        coder, book = coders.add(study, "Simulated", "expert"), codebook.current(study)
        variable = codebook.variable(study)
        for done in range(0, count, batch):
            ranking = training.rank(study, self._corpus(study))[0] if ranked else []
            with study.write():
                for round_id, item in leases.hand(
                    study, coder, "tab", min(batch, count - done), iter(ranking), 0
                ):
                    values = {variable.id: (variable.category(self.table.at[item, "label"]).id,)}
                    answers.record(
                        study,
                        coder,
                        Answer(str(item), "tab", round_id, item, "coded", book.version, values),
                        0,
                    )


def repeated(run: Callable[[int], R], runs: int, folder: Path | None) -> Iterator[R]:
    """The results of seeds 1 to `runs`. With a `folder`, each is kept there and is not made again.

    The benchmarks keep labels and predictions this way, so that one set of runs serves several estimates.
    """
    for seed in range(1, runs + 1):
        found = cache.read(folder / str(seed)) if folder else None
        if found is None:
            found = run(seed)
            if folder:
                cache.write(folder / str(seed), found)
        yield found
