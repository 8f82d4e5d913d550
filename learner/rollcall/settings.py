"""The sizes and training of the network's two presets."""

from dataclasses import dataclass
from importlib.util import find_spec

NETWORKS = ("ptcn", "ptcn-paper")
INSTALL = 'The ptcn network needs PyTorch, from the deep extra: pip install "intercoder[deep]"'


def has_torch() -> bool:
    return find_spec("torch") is not None


@dataclass(frozen=True)
class NetworkSettings:
    """The defaults are those of Korn & Newman (2020) and, where the paper is silent, of their R package.

    Each of `rates` is tried on one 80/20 split of the training texts. The best then trains `networks` in all,
    each stopped early on a different fifth, and their probabilities are averaged.
    """

    max_tokens: int = 10_000
    vocabulary: int = 10_000
    embedding: int = 1000
    noise: float = 0.05  # the embedding starts uniform within this
    latent_start: bool = False  # and, if so, adds the training texts' latent semantic analysis
    hidden: int = 32  # the paper's h
    memory: int = 32  # LSTM units
    slope: float = 0.5
    dropout: float = 0.5  # before the LSTM
    mean_state: bool = False  # answer from the mean of the LSTM's states, not from the last
    undersample: bool = True  # else weigh the classes equally
    adam: bool = False  # else plain SGD
    rates: tuple[float, ...] = (0.004, 0.003)
    penalty: float = 0.0005  # L1 and L2 alike
    batch: int = 40
    epochs: int = 10
    patience: int = 10
    networks: int = 1


PAPER = NetworkSettings()
FAST = NetworkSettings(
    embedding=64,
    noise=0.15,
    latent_start=True,
    hidden=64,
    dropout=0.2,
    mean_state=True,
    undersample=False,
    adam=True,
    rates=(0.003, 0.001),
    penalty=0.0,
    batch=16,
    epochs=20,
    patience=4,
    networks=4,
)
