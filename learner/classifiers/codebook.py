"""What the categories' descriptions say about a text before any label does."""

import numpy as np

from learner.features.corpus import Corpus
from learner.features.space import MEANING, STEP, Space
from learner.task import Target

WORTH = 0.5  # the score for a cosine of 1 with a category's description
ROUNDS = 2
NEAREST, FEWEST = 0.25, 10  # of a category's even share of the texts


def prior(space: Space, sample: Corpus, target: Target) -> np.ndarray:
    """Weights on the sentence embedding, by category, that say which description a text is nearest to.

    A description is worded unlike the texts, so it is moved half way to those of the `sample` that it
    scores highest (Rocchio's feedback).
    """
    count = target.y.shape[1]
    if target.description_encodings is None or not len(space.mean) or not len(sample):
        return np.zeros((space.meaning.stop, count), dtype=np.float32)
    described = space.steps(target.description_encodings)[:, space.meaning] * np.float32(STEP)
    start = weights = WORTH / MEANING * (described - described.mean(axis=0))
    texts = sample.meaning()
    nearest = min(len(texts), max(FEWEST, round(NEAREST * len(texts) / count)))
    for _ in range(ROUNDS):
        centres = texts[np.argpartition(-(weights @ texts.T), nearest - 1)[:, :nearest]].mean(axis=1)
        centres -= centres.mean(axis=0)
        weights = start + centres * _lengths(start) / _lengths(centres)
        weights *= (texts @ start.T).std() / ((texts @ weights.T).std() + 1e-9)
    return weights.T


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
