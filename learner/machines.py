"""A machine's answers as evidence: what it said of each text, and what it would say of texts like it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learner.classifiers.ridge import Linear, leave_one_out
from learner.features.corpus import Corpus
from learner.features.space import Space
from learner.intervals import effective_size
from learner.threads import one_thread

TAUGHT = 5000  # answers that an imitation learns from
NOISE = 1.0
SMALL_GAP = 0.05  # between a machine's coverage of the sample and of the corpus
SMALL_SAMPLE = 200  # Beyond this the gap must shrink as the sample's standard errors do.


@dataclass(frozen=True, eq=False)
class Answers:
    """One machine on one variable: the rows that it has answered, and its answers as rows x categories.

    An answer is an indicator of the chosen categories, or grades on about that scale.
    Where the corpus holds only a part of all texts, `coverage` is the share of them all that it has answered.
    """

    name: str
    rows: np.ndarray
    y: np.ndarray
    multi: bool = False
    coverage: float | None = None


@dataclass(frozen=True, eq=False)
class Imitation:
    """Ridge regression of a machine's answers on the texts. It serves where the machine gave no answer."""

    space: Space
    linear: Linear

    def __call__(self, corpus: Corpus) -> np.ndarray:
        parts = map(self.linear, corpus.stretches(self.space))
        return np.concatenate([np.empty((0, len(self.linear.intercept))), *parts], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Machine:
    """`Answers` ready for the classifier. The arrays have a row for each text of the corpus.

    said: its centred answer, or where it has not `answered`, the imitation's.
    expected: the imitation's answer, made without the machine's own on that text.
    """

    name: str
    answered: np.ndarray
    said: np.ndarray
    expected: np.ndarray
    imitation: Imitation | None
    coverage: float

    def covers_evenly(self, rows: np.ndarray, weights: np.ndarray) -> bool:
        """Whether the random sample, these rows with these weights, has its answer as often as other texts do."""
        if not weights.any():
            return True
        gap = abs(np.average(self.answered[rows], weights=weights) - self.coverage)
        size = effective_size(weights)
        chance = 2 * np.sqrt(self.coverage * (1 - self.coverage) / size)
        return bool(gap <= max(SMALL_GAP * min(1, np.sqrt(SMALL_SAMPLE / size)), chance))

    def as_teacher(self) -> "Machine":
        """With its answers hidden, so that every text is treated alike. The imitation has still learnt from them."""
        return replace(self, answered=np.zeros_like(self.answered), said=self.expected)

    def on(self, corpus: Corpus, answers: Answers) -> "Machine":
        """The same machine on another corpus, where it gave these answers."""
        return _machine(
            answers, len(corpus), self.imitation, self.imitation(corpus) if self.imitation else None
        )


def centred(y: np.ndarray, multi: bool) -> np.ndarray:
    return y - (0.5 if multi else 1 / y.shape[1])


@one_thread
def machines_of(corpus: Corpus, given: Sequence[Answers], imitate: bool = True) -> list[Machine]:
    """A machine for each set of answers. To `imitate` takes seconds, and needs every text's encoding."""
    found: dict[Answers, Machine] = {}
    alike: dict[bytes, list[Answers]] = {}  # Answers on the same texts share one fit.
    for answers in given:
        alike.setdefault(answers.rows.tobytes(), []).append(answers)
    for group in alike.values():
        if not (imitate and len(rows := group[0].rows)):
            found |= {answers: _machine(answers, len(corpus)) for answers in group}
            continue
        taught = np.sort(np.random.default_rng(0).permutation(len(rows))[:TAUGHT])
        wanted = np.hstack([centred(answers.y[taught], answers.multi) for answers in group])
        linear, left_out = leave_one_out(corpus[rows[taught]].vectors(), wanted, NOISE)
        expected = Imitation(corpus.space, linear)(corpus)
        expected[rows[taught]] = left_out
        edges = np.cumsum([0, *(answers.y.shape[1] for answers in group)])
        for answers, own in zip(group, map(slice, edges, edges[1:]), strict=False):
            imitation = Imitation(corpus.space, linear.outputs(own))
            found[answers] = _machine(answers, len(corpus), imitation, expected[:, own])
    return [found[answers] for answers in given]


def _machine(
    answers: Answers, texts: int, imitation: Imitation | None = None, expected: np.ndarray | None = None
) -> Machine:
    if expected is None:
        expected = np.zeros((texts, answers.y.shape[1]), dtype=np.float32)
    answered, said = np.zeros(texts, dtype=bool), expected.copy()
    answered[answers.rows], said[answers.rows] = True, centred(answers.y, answers.multi)
    coverage = len(answers.rows) / max(texts, 1) if answers.coverage is None else answers.coverage
    return Machine(answers.name, answered, said, expected, imitation, coverage)


def with_machines(corpus: Corpus, machines: Sequence[Machine]) -> Corpus:
    """The corpus, from which a classifier can then read these machines' answers."""
    return corpus.with_answers({machine.name: (machine.said, machine.expected) for machine in machines})
