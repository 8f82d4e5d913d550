"""Training one network with early stopping, on a GPU where there is one."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import softmax
from sklearn.utils.class_weight import compute_sample_weight

from learner.rollcall.network import PTCN, Batch
from learner.rollcall.settings import NetworkSettings

_GENERATOR = threading.Lock()  # PyTorch has one random generator for all threads.


@dataclass(frozen=True)
class Examples:
    """Texts as token numbers, with class codes 0..K-1."""

    texts: Sequence[np.ndarray]
    codes: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples([self.texts[row] for row in rows], self.codes[rows])

    def judge(self, probabilities: np.ndarray) -> tuple[float, float]:
        """Cross-entropy and accuracy, every class weighing the same."""
        weights = compute_sample_weight("balanced", self.codes)
        given = probabilities[np.arange(len(self.codes)), self.codes]
        right = probabilities.argmax(axis=1) == self.codes
        return np.average(-np.log(given + 1e-12), weights=weights), np.average(right, weights=weights)


@dataclass(frozen=True)
class Trained:
    """The network at its best epoch. `history` has the training and validation (loss, accuracy) of each."""

    network: PTCN
    loss: float
    history: list[tuple[float, float, float, float]]


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def _one_thread() -> Iterator[None]:
    """Threads wait on each other in layers this small, and their number would change the sums' rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train(
    training: Examples,
    validation: Examples,
    words: np.ndarray,
    settings: NetworkSettings,
    rate: float,
    seed: int,
    on_epoch: Callable[[], None],
) -> Trained:
    random = np.random.default_rng(seed)
    with (
        _GENERATOR,
        _one_thread(),
        torch.random.fork_rng(devices=[device()] if device().type == "cuda" else []),
    ):
        torch.manual_seed(seed)
        network = PTCN(words, int(training.codes.max()) + 1, settings).to(device())
        method = torch.optim.Adam if settings.adam else torch.optim.SGD
        optimiser = method(network.parameters(), lr=rate, fused=True)
        history: list[tuple[float, float, float, float]] = []
        for epoch in range(settings.epochs):
            on_epoch()
            seen = _epoch(network, optimiser, training, settings, random)
            held_out = probabilities(network, validation.texts, settings.batch)
            history.append((*training.judge(seen), *validation.judge(held_out)))
            best = int(np.argmin([row[2] for row in history]))
            if best == epoch:
                kept = copy.deepcopy(network.state_dict())
            elif epoch - best >= settings.patience:
                break
    network.load_state_dict(kept)
    return Trained(network, history[best][2], history)


def probabilities(network: PTCN, texts: Sequence[np.ndarray], batch: int) -> np.ndarray:
    network.eval()
    where = network.output.weight.device
    with _one_thread(), torch.no_grad():
        logits = [network(Batch.of(texts[i : i + batch], where)) for i in range(0, len(texts), batch)]
    return softmax(torch.cat(logits).cpu().numpy().astype(float), axis=1)


def _epoch(
    network: PTCN,
    optimiser: torch.optim.Optimizer,
    examples: Examples,
    settings: NetworkSettings,
    random: np.random.Generator,
) -> np.ndarray:
    """One pass over the examples; returns the probabilities that each got on the way."""
    network.train()
    where, count = device(), len(examples.codes)
    codes = torch.tensor(examples.codes, device=where)
    weights = torch.tensor(compute_sample_weight("balanced", examples.codes), device=where).float()
    seen = torch.empty(count, int(examples.codes.max()) + 1, device=where)
    # Batches of near-equal size: a last batch of one short text would leave the batch norm nothing to average.
    for rows in np.array_split(random.permutation(count), -(-count // settings.batch)):
        logits = network(Batch.of(examples[rows].texts, where))
        loss = (
            torch.nn.functional.cross_entropy(logits, codes[rows], reduction="none") * weights[rows]
        ).mean()
        if settings.penalty:
            loss = loss + settings.penalty * sum((w.abs() + w.square()).sum() for w in network.kernels())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        seen[rows] = logits.detach().softmax(dim=1)
    return seen.cpu().numpy()
