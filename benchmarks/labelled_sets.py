"""The labelled sets of the learner's benchmarks, and a cache for what is slow to compute from them."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from learner.cycle import Target
from learner.features.corpus import Corpus, featurize
from learner.features.encoder import DEFAULT_ENCODER, load_encoder
from tests.support.datasets import read

TUNED = (
    "congress-bill-topics",
    "court-sentence-roles",
    "eu-delegation-franchino",
    "tos-unfair-en",
    "tweets-refugees-de",
)
HELD_OUT = ("eu-regulatory-statements", "tos-unfair-de", "tweets-stance")
SEEDS = range(5)
MAX_TEXTS = 5000
CACHE = Path(tempfile.gettempdir()) / "intercoder-benchmarks"


def labelled(name: str) -> tuple[list[str], np.ndarray, list[str]]:
    """Up to 5,000 texts of a set, their labels as texts x categories, and the categories' names."""
    table = read(name)
    table = table.sample(min(MAX_TEXTS, len(table)), random_state=0)
    labels = table["delegation" if "delegation" in table else "label"].to_numpy(dtype=object)
    categories = np.unique(labels)
    return table["text"].tolist(), labels[:, None] == categories, categories.tolist()


def prepared(name: str, encoder: str = DEFAULT_ENCODER, codebook: bool = True) -> tuple[Corpus, Target]:
    """The set as the learner takes it. Its codebook is the bare names of its categories."""
    texts, y, categories = labelled(name)
    described = encoded(f"{name}-categories", categories, encoder) if codebook else None
    truth = Target(np.arange(len(y)), y, descriptions=categories, description_encodings=described)
    return featurize(texts, encoded(name, texts, encoder)), truth


def encoded(key: str, texts: list[str], encoder: str = DEFAULT_ENCODER) -> np.ndarray:
    path = cached(f"{key}-{Path(encoder).name}.npy")
    if not path.exists():
        np.save(path, load_encoder(encoder).encode(texts))
    return np.load(path)


def results(learner: str, name: str, curves: Callable[[str], Iterator[dict]]) -> pd.DataFrame:
    """The rows of `curves(name)`, from the cache unless the command line names the learner."""
    path = cached(f"{name}-{learner}.csv")
    if learner in sys.argv[1:] or not path.exists():
        pd.DataFrame(curves(name)).to_csv(path, index=False)
    return pd.read_csv(path).assign(learner=learner, set=name)


def cached(file: str) -> Path:
    CACHE.mkdir(exist_ok=True)
    return CACHE / file
