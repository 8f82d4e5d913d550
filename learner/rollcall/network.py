"""The PTCN of Korn & Newman (2020), "A deep learning model to predict congressional roll call votes from
legislative texts", MLAIJ 7(3/4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from learner.rollcall.settings import NetworkSettings

POOL = 4
STEP = POOL * POOL  # tokens behind one step of the LSTM
ROUNDED = 1024  # PyTorch plans a convolution anew for every length it meets


@dataclass(frozen=True)
class Batch:
    """Texts laid end to end in one row, so that a short one costs nothing beside a long one.

    Each starts on a multiple of STEP, after a gap wider than any kernel. `real` marks the texts' own
    positions, and `steps` counts each text's LSTM steps.
    """

    tokens: torch.Tensor
    real: torch.Tensor
    steps: list[int]

    @classmethod
    def of(cls, texts: Sequence[np.ndarray], device: torch.device) -> "Batch":
        lengths = np.maximum([len(text) for text in texts], 1)
        steps = -(-lengths // STEP)
        ends = np.cumsum((steps + 1) * STEP)
        tokens = np.zeros(-(-ends[-1] // ROUNDED) * ROUNDED, dtype=np.int64)
        real = np.zeros(len(tokens), dtype=np.float32)
        for text, start, length in zip(texts, [0, *ends[:-1]], lengths, strict=True):
            tokens[start : start + len(text)] = text
            real[start : start + length] = 1
        return cls(torch.from_numpy(tokens).to(device), torch.from_numpy(real).to(device), steps.tolist())


class PTCN(nn.Module):
    """Embedding, three convolutions, pooling, two convolutions, pooling, batch norm, dropout, LSTM, dropout
    and a dense output. Padding is zeroed after every convolution and never reaches the batch norm or the
    LSTM's answer."""

    def __init__(self, words: np.ndarray, classes: int, settings: NetworkSettings) -> None:
        super().__init__()
        h = settings.hidden
        self.mean_state = settings.mean_state
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(words), freeze=False, padding_idx=0)
        self.early = _convolutions([words.shape[1], h // 4, h, h // 2], kernels=[5, 4, 2])
        self.late = _convolutions([h // 2, h // 2, h // 4], kernels=[2, 2])
        self.activation = nn.LeakyReLU(settings.slope)
        self.pool = nn.MaxPool1d(POOL)
        self.norm = nn.BatchNorm1d(h // 4)
        self.dropout = nn.Dropout(settings.dropout)
        self.lstm = nn.LSTM(h // 4, settings.memory, batch_first=True)
        self.last_dropout = nn.Dropout(0.5)
        self.output = nn.Linear(settings.memory, 1 if classes == 2 else classes)
        for kernel in self.kernels():
            nn.init.kaiming_normal_(kernel, nonlinearity="linear")  # variance 1 / fan-in

    def kernels(self) -> list[torch.Tensor]:
        """The weights that start by variance scaling and bear the L1 and L2 penalties."""
        return [*(layer.weight for layer in (*self.early, *self.late)), self.lstm.weight_ih_l0]

    def forward(self, batch: Batch) -> torch.Tensor:
        """Logits, one column a class. With two the first is zero, so that their softmax is the sigmoid."""
        real = batch.real[None, None]
        x = self.activation(self.embed_and_convolve(batch.tokens)) * real
        for block in (list(self.early)[1:], self.late):
            for convolution in block:
                x = self.activation(convolution(x)[..., -x.shape[-1] :]) * real
            x, real = self.pool(x), self.pool(real)
        x = self.dropout(self.norm(x[0].T[real[0, 0] > 0]))
        logits = self.output(self.last_dropout(self.activation(self._read(x, batch.steps))))
        return nn.functional.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits

    def embed_and_convolve(self, tokens: torch.Tensor) -> torch.Tensor:
        """The first two layers. With a wide embedding each distinct token meets the filters once, not at
        each occurrence: the same sums, without the 1.6 GB that a batch of long bills takes once embedded."""
        first = self.early[0]
        filters, width, kernel = first.weight.shape
        if width <= filters * kernel:
            return first(self.embedding(tokens).T[None])
        distinct, places = nn.functional.pad(tokens, first.padding * 2).unique(return_inverse=True)
        taps = self.embedding(distinct) @ first.weight.permute(1, 2, 0).reshape(width, -1)
        taps = nn.functional.embedding(places, taps).view(-1, kernel, filters)
        return (sum(taps[k : k + len(tokens), k] for k in range(kernel)) + first.bias).T[None]

    def _read(self, x: torch.Tensor, steps: list[int]) -> torch.Tensor:
        """Each text's LSTM state at its own last step, or the mean over its own steps."""
        counts = torch.tensor(steps, device=x.device)[:, None]
        places = torch.arange(max(steps), device=x.device)
        padded = x.new_zeros(len(steps), max(steps), x.shape[1])
        padded[places < counts] = x
        weights = (places < counts) / counts if self.mean_state else places == counts - 1
        return (self.lstm(padded)[0] * weights[..., None]).sum(dim=1)


def _convolutions(widths: list[int], kernels: list[int]) -> nn.ModuleList:
    """An even kernel yields one position too many; dropping the first gives Keras's "same" padding."""
    sizes = zip(widths[:-1], widths[1:], kernels, strict=True)
    return nn.ModuleList(
        nn.Conv1d(before, after, kernel, padding=kernel // 2) for before, after, kernel in sizes
    )
