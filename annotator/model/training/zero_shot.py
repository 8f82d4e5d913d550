"""Putting a study's variables to the zero-shot model."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from annotator.common.progress import Progress
from annotator.core import cache
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import hypotheses, pool
from annotator.model.training.classifiers import learner_version
from annotator.model.training.encodings import EncodingCache
from learner.features.checkpoints import ZERO_SHOT
from learner.features.encoder import BuiltIn, EncoderUnavailable
from learner.zero_shot import Question, ZeroShot

if TYPE_CHECKING:
    from learner.features.corpus import Corpus

READING = "Comparing the texts with the codebook"
READ_AT_ONCE = 100  # texts


def questions(study: Study) -> dict[Variable, Question]:
    """The variables share one budget, so that a large codebook takes no longer to read than a small one."""
    worded, whole = hypotheses.by_variable(study), not pool.is_pooled(study)
    return {each: Question(found, each.multi, 1 / len(worded), whole) for each, found in worded.items()}


def ask(
    question: Question, corpus: "Corpus", progress: Progress, kept: Path | None = None
) -> ZeroShot | None:
    """None if the texts are too long for the budget, or the model cannot be had.

    With the scores `kept` in a file, asking again does not even load the model, which takes seconds.
    """
    if not len(rows := question.rows(corpus)):
        return None
    texts = corpus[rows].texts
    mark = cache.fingerprint(learner_version(), question.hypotheses, texts)
    known, scores = (kept and cache.read(kept)) or ("", np.empty(0))
    if known != mark:
        try:
            scores = _scores(question, texts, progress)
        except EncoderUnavailable:
            return None
        if kept:
            cache.write(kept, (mark, scores))
    return ZeroShot.of(question, corpus, rows, scores)


def _scores(question: Question, texts: list[str], progress: Progress) -> np.ndarray:
    """The parts are read in a new order each time, so that two processes share the work through the cache."""
    progress(0.0, READING)
    model, scores = _model(cache.root()), np.empty((len(texts), len(question.hypotheses)), np.float16)
    starts = np.random.default_rng().permutation(range(0, len(texts), READ_AT_ONCE))
    for done, start in enumerate(starts):
        progress(done / len(starts), READING)
        lines = question.lines(texts[start : start + READ_AT_ONCE])
        found = model.of(lines)[np.arange(len(lines))]
        scores[start : start + READ_AT_ONCE] = found.reshape(-1, scores.shape[1])
    return scores


@functools.lru_cache(1)
def _model(cache_folder: object) -> EncodingCache:
    return EncodingCache(BuiltIn(ZERO_SHOT))
