"""A zero-shot model as one more machine: it judges how well each category's wording fits each text.

The model was trained on natural language inference (Laurer, van Atteveldt, Casas and Welbers 2023,
arXiv:2312.17543). It needs no label, and the labels decide how far to trust it, as they do for any machine.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learner.crossfit import lot
from learner.features.corpus import Corpus
from learner.machines import Answers, Machine, machines_of

NAME = "\0zero-shot"  # No coder can have it.
BUDGET = 3_000_000  # characters of texts and hypotheses, over all passes
START = 500  # characters of a text that are read
TAUGHT = range(300, 2001)  # texts that are read where not all can be
SPREAD = 0.15  # The standard deviation of its answers, at which a machine's usual factors suit them.


@dataclass(frozen=True)
class Question:
    """One variable, as it is put to the model.

    hypotheses: for each category a statement of one line, such as "This text is polite."
    share: its part of the `BUDGET`.
    whole: false if the corpus is only a part of the texts to predict, which must all be treated alike.
    """

    hypotheses: tuple[str, ...]
    multi: bool = False
    share: float = 1.0
    whole: bool = True

    def rows(self, corpus: Corpus) -> np.ndarray:
        """The texts to read: all of them, or as many as `TAUGHT` and the budget allow, or none.

        Each text has its own lot, so a corpus that grows keeps most of those that were read.
        """
        rows = np.flatnonzero(corpus.has_text)
        texts, wording = corpus[rows].texts, sum(map(len, self.hypotheses))
        costs = np.array([len(text[:START]) * len(self.hypotheses) + wording for text in texts])
        if self.whole and costs.sum() <= self.share * BUDGET:
            return rows
        drawn = np.argsort(_lots(texts), kind="stable")[: TAUGHT[-1]]
        drawn = drawn[np.cumsum(costs[drawn]) <= self.share * BUDGET]
        return np.sort(rows[drawn]) if len(drawn) in TAUGHT else rows[:0]

    def lines(self, texts: Sequence[str]) -> list[str]:
        """What the model reads: for each text in turn, a line with each hypothesis."""
        return [f"{hypothesis}\n{text[:START]}" for text in texts for hypothesis in self.hypotheses]


@dataclass(frozen=True, eq=False)
class ZeroShot:
    """Its answers on one variable. Some wordings fit any text, so each category's mean is taken off."""

    question: Question
    means: np.ndarray
    scale: float
    machine: Machine
    lots: np.ndarray  # of the machine's texts, to know them again

    @classmethod
    def of(cls, question: Question, corpus: Corpus, rows: np.ndarray, scores: np.ndarray) -> "ZeroShot":
        """`scores` are the model's on the `lines` of these rows."""
        table = _table(question, scores)
        means, scale = table.mean(axis=0), SPREAD / max(float((table - table.mean(axis=0)).std()), 1.0)
        [machine] = machines_of(corpus, [_answers(question, rows, (table - means) * scale)])
        if not question.whole or len(rows) < corpus.has_text.sum():
            machine = replace(machine.as_teacher(), coverage=0.0)
        return cls(question, means, scale, machine, _lots(corpus.texts))

    @property
    def reads_every_text(self) -> bool:
        """If not, only its imitation serves, and new texts need not be read either."""
        return bool(self.machine.coverage)

    def on(self, corpus: Corpus, read: Callable[[list[str]], np.ndarray]) -> Machine:
        """The machine on other texts; `read` gives the model's scores. A text that it has seen keeps its hints."""
        lots, first = np.unique(self.lots, return_index=True)
        places = pd.Index(lots).get_indexer(_lots(corpus.texts))
        rows = np.flatnonzero(corpus.has_text & (places < 0) & self.reads_every_text)
        scores = read(self.question.lines(corpus[rows].texts)) if len(rows) else np.empty(0)
        graded = (_table(self.question, scores) - self.means) * self.scale
        machine, seen = self.machine.on(corpus, _answers(self.question, rows, graded)), places >= 0
        machine.said[seen] = self.machine.said[first[places[seen]]]
        machine.expected[seen] = self.machine.expected[first[places[seen]]]
        return machine


def _lots(texts: Sequence[str]) -> np.ndarray:
    return np.array([lot(text, 0) for text in texts], np.uint64)


def _table(question: Question, scores: np.ndarray) -> np.ndarray:
    table = scores.astype(np.float32).reshape(-1, len(question.hypotheses))
    return table if question.multi else table - table.mean(axis=1, keepdims=True)


def _answers(question: Question, rows: np.ndarray, graded: np.ndarray) -> Answers:
    even = 0.5 if question.multi else 1 / len(question.hypotheses)
    return Answers(NAME, rows, graded + even, question.multi, coverage=1.0)
