"""Corpora and studies of any size, from the public English sets."""

from pathlib import Path

import numpy as np
import pandas as pd

from annotator.core import codebook, codebook_edits, codings, items, sample
from annotator.core.study import Study
from tests.support.datasets import read

SETS = ("governor-tweets", "tweets-stance", "congress-bill-topics", "court-sentence-roles", "tos-unfair-en")
CATEGORIES = ("health", "law", "other")


def corpus(count: int) -> pd.DataFrame:
    """Columns id, text, group (200 values) and date. Past the 42,000 real texts, they recur with a number added."""
    real = pd.concat([read(name)["text"] for name in SETS], ignore_index=True)
    numbers = pd.Series(np.arange(count))
    texts = real.iloc[numbers % len(real)].reset_index(drop=True)
    return pd.DataFrame(
        {
            "id": "t" + numbers.astype(str),
            "text": texts.where(numbers < len(real), texts + " " + numbers.astype(str)),
            "group": "group " + (numbers % 200).astype(str),
            "date": (np.datetime64("2020-01-01") + numbers.to_numpy() % 1000).astype(str),
        }
    )


def labels_by_rule(texts: pd.Series) -> np.ndarray:
    """Something for a model to learn, where only speed is measured."""
    rules = ("health|covid|virus|care|medic", "law|act|bill|court|order")
    return np.select([texts.str.contains(rule, case=False) for rule in rules], CATEGORIES[:2], CATEGORIES[2])


def code(study: Study, count: int, each: int = 1, coders: int = 1) -> None:
    """Give a random sample of so many items `each` codings, a tenth of them at random."""
    chance = np.random.default_rng(0)
    chosen = items.table(study, chance.choice(items.corpus(study), count, replace=False))
    rows = np.repeat(np.arange(count), each)
    who = np.arange(len(rows)) % coders
    labels = np.where(
        chance.random(len(rows)) < 0.1,
        chance.choice(CATEGORIES, len(rows)),
        labels_by_rule(chosen["text"])[rows],
    )
    table = pd.DataFrame(
        {
            "item_id": chosen["id"].to_numpy()[rows],
            "coder": [f"coder {number}" for number in who],
            "role": np.where(who % 10, "crowd", "expert"),
            "label": labels,
            "seconds": chance.lognormal(2, 0.5, len(rows)),
        }
    )
    with study.write():
        codings.add_codings(study, codebook.variable(study), table)
        sample.declare(study, chosen.index)


def build(path: Path, count: int, coded: int = 0, each: int = 1, coders: int = 1) -> Study:
    with Study.changing(path) as study:
        items.add_items(study, corpus(count), "benchmark")
        codebook_edits.start(study, "label", "\n".join(CATEGORIES))
        if coded:
            code(study, coded, each, coders)
    return Study.open(path)
