"""The fine-tuned classifier: a weighted mean of a tuned network's scores and the default classifier's."""

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from learner.classifiers.default import DefaultScorer
from learner.classifiers.estimator import TargetEstimator
from learner.features.corpus import Corpus
from learner.finetuning.pretrained import Pretrained, base_model
from learner.task import Target

if TYPE_CHECKING:
    from learner.finetuning.network import Network, Weights

NETWORK_SHARE = 1 / 3
FEWEST_LABELS = 16  # With fewer, the default classifier answers alone.
SCORED_AT_ONCE = 500  # texts
_IN_USE = threading.Lock()  # All fits share one loaded network.

Keep = Callable[[tuple[Any, ...], Callable[[], Any]], Any]
"""Given what a value rests on and how to make it, returns the value, perhaps from an earlier run."""


class FineTunedClassifier(TargetEstimator):
    """With `keep`, a run that was interrupted goes on from the last network tuned and the last texts scored."""

    def __init__(self, model: str = "", epochs: int = 3, keep: Keep | None = None, seed: int = 0) -> None:
        self.model = model
        self.epochs = epochs
        self.keep = keep
        self.seed = seed

    def fit_target(self, corpus: Corpus, target: Target) -> Self:
        from learner.finetuning.network import Network

        def tuned() -> "Weights":
            network = Network(Pretrained(self.model_), self.categories_, self.hypotheses_, self.seed)
            network.tune(texts, target.y, target.multi, self.epochs, self.seed)
            return network.weights()

        self.default_, self.multi_ = DefaultScorer().fit_target(corpus, target), target.multi
        self.model_ = base_model(self.model, target.hypotheses)
        self.categories_, self.hypotheses_ = target.y.shape[1], tuple(target.hypotheses)
        texts, start = corpus[target.rows].texts, str(Pretrained(self.model_).folder(download=False))
        self.basis_ = (
            start,
            self.epochs,
            self.seed,
            self.hypotheses_,
            self.multi_,
            texts,
            target.y.tobytes(),
        )
        self.weights_ = self._kept((), tuned) if len(texts) >= FEWEST_LABELS else None
        return self

    def scores(self, corpus: Corpus) -> np.ndarray:
        """Texts x categories. Machines' answers, neighbours and columns count through the default's part."""
        scores, texts = self.default_.scores(corpus), corpus.texts
        for start in range(0, len(texts), SCORED_AT_ONCE) if self.weights_ else ():
            part = slice(start, start + SCORED_AT_ONCE)
            own = self._kept((texts[part],), functools.partial(self._network_scores, texts[part]))
            scores[part] += NETWORK_SHARE * (own - scores[part])
        return scores

    def _network_scores(self, texts: list[str]) -> np.ndarray:
        with _IN_USE:
            network = _loaded(self.model_, self.categories_, self.hypotheses_)
            network.load(self.weights_ or {})
            scores = network.scores(texts)
        return scores if self.multi_ else scores - scores.mean(axis=1, keepdims=True)

    def _kept(self, about: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        return self.keep((*self.basis_, *about), make) if self.keep else make()

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process or computer holds no text and keeps nothing."""
        return super().__getstate__() | {"keep": None, "basis_": ()}


@functools.lru_cache(1)
def _loaded(model: str, categories: int, hypotheses: tuple[str, ...]) -> "Network":
    from learner.finetuning.network import Network

    return Network(Pretrained(model), categories, hypotheses, 0)
