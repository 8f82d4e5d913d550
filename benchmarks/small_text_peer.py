"""small-text's learners (`pip install small-text`), on the splits that Intercoder gets."""

import contextlib
import tempfile
from importlib import import_module
from typing import Any
from unittest.mock import patch

import numpy as np
import small_text
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from learner.simulation import BATCH

# As small-text's examples set them up, and with class weights, which help it much on rare classes.
PEERS = {
    "small-text svm": small_text.ConfidenceEnhancedLinearSVC(),
    "small-text minilm": LogisticRegression(max_iter=300),
    "small-text svm, weighted": small_text.ConfidenceEnhancedLinearSVC({"class_weight": "balanced"}),
    "small-text minilm, weighted": LogisticRegression(C=10, class_weight="balanced", max_iter=300),
}
SETFIT_ITERATIONS = 5  # Each makes two pairs for every label. SetFit's own 20 take an hour a set on a CPU.
SETFIT_TOKENS = 128


def features(peer: str, texts: list[str], embeddings: np.ndarray) -> Any:
    return TfidfVectorizer().fit_transform(texts) if "svm" in peer else normalize(embeddings.astype(float))


def learn(
    peer: str, x: Any, labels: np.ndarray, test: np.ndarray, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that it had labelled, and its answers on the test rows.

    Margin sampling follows small-text's balanced first batch, which is chosen knowing the labels.
    """
    names = np.arange(labels.max() + 1)
    pool, held = (small_text.SklearnDataset(x[rows], labels[rows], names) for rows in (~test, test))
    factory = small_text.SklearnClassifierFactory(PEERS[peer], len(names))
    learner = small_text.PoolBasedActiveLearner(factory, small_text.BreakingTies(), pool)
    first = small_text.random_initialization_balanced(pool.y, BATCH)
    learner.initialize_data(first, pool.y[first])
    for _ in range(BATCH, budget, BATCH):
        learner.update(pool.y[learner.query(BATCH)])
    return np.flatnonzero(~test)[learner.indices_labeled], learner.classifier.predict(held)


def setfit(
    model: str, texts: list[str], labels: np.ndarray, known: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Its answers on the test rows, once it is tuned on the known ones. It needs `pip install setfit`."""
    import torch

    import_module("setfit")  # Without it, small-text raises an error of its own kind.
    names = np.arange(labels.max() + 1)
    train, held = (
        small_text.TextDataset.from_arrays(np.array(texts, dtype=object)[rows].tolist(), labels[rows], names)
        for rows in (known, test)
    )
    classifier = small_text.SetFitClassification(
        small_text.SetFitModelArguments(model),
        len(names),
        max_seq_len=SETFIT_TOKENS,
        mini_batch_size=16,
        trainer_kwargs={"num_iterations": SETFIT_ITERATIONS},
        device="cpu",
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),  # It writes checkpoints.
        torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported(), cache_enabled=False),
        patch(f"{type(classifier).__module__}.int_dtype", lambda: np.int32),  # Its seed overflows in NumPy 2.
    ):
        return classifier.fit(train).predict(held)
