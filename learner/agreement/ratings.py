"""The long table of codings as integer arrays."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

YES_OR_NO = (False, True)


@dataclass(frozen=True)
class Ratings:
    """One entry per coding in `item`, `coder` and `value`, each a position in the index of that name.

    A value is a distinct answer: a category, a set of categories, or a number or text, which has no categories.
    """

    item: np.ndarray
    coder: np.ndarray
    value: np.ndarray
    items: pd.Index
    coders: pd.Index
    categories: tuple[Hashable, ...]
    member: np.ndarray  # values x categories, True where the value names the category
    multi: bool
    weight: np.ndarray  # by item: the inverse of its inclusion probability
    numbers: np.ndarray | None = None  # by value, where the answers are numbers

    @property
    def scale(self) -> np.ndarray:
        """Each value's place on a scale."""
        return scores(self.categories) if self.numbers is None else self.numbers

    def __len__(self) -> int:
        return len(self.item)

    def where(self, keep: np.ndarray) -> "Ratings":
        """Some of the codings, with positions unchanged."""
        return replace(self, item=self.item[keep], coder=self.coder[keep], value=self.value[keep])

    def by(self, coders: Sequence[Hashable]) -> "Ratings":
        return self.where(np.isin(self.coder, self.coders.get_indexer(coders)))

    def binary(self, category: int) -> "Ratings":
        """The same codings as answers to "this category or not?"."""
        return replace(
            self,
            value=self.member[self.value, category].astype(np.intp),
            categories=YES_OR_NO,
            member=np.eye(2, dtype=bool),
            multi=False,
        )

    def present(self) -> np.ndarray:
        """The positions of the coders who have a coding."""
        return np.flatnonzero(np.bincount(self.coder))

    def per_item(self) -> np.ndarray:
        """How many codings each item has."""
        return np.bincount(self.item, minlength=len(self.items))

    def counts(self) -> sparse.csr_array:
        """Items x values: how many coders gave that answer."""
        return count(self.item, self.value, (len(self.items), len(self.member)))


def scores(categories: Sequence[Hashable]) -> np.ndarray:
    """Each category's place on a scale: its name where all are different numbers, else its position."""
    try:
        numbers = np.array([float(str(name)) for name in categories])
    except ValueError:
        numbers = np.array([np.nan])
    usable = np.isfinite(numbers).all() and len(set(numbers)) == len(categories)
    return numbers if usable else np.arange(len(categories), dtype=float)


def count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    return sparse.csr_array((np.ones(len(rows), dtype=np.int32), (rows, columns)), shape=shape)


def encode(table: pd.DataFrame, categories: Sequence[Hashable] | None = None, multi: bool = False) -> Ratings:
    """From columns item, coder, label and optionally weight, with one row per item and coder.

    `categories` gives their order, and must hold every label. A multi-label answer is a tuple. Where it is
    empty, the labels are numbers or texts.
    """
    table = table[table["label"].notna()]
    item, items = pd.factorize(table["item"], sort=True)
    coder, coders = pd.factorize(table["coder"], sort=True)
    weight = np.ones(len(items))
    if "weight" in table:
        weight[item] = table["weight"]
    indexes = pd.Index(items), pd.Index(coders)
    if categories is not None and not len(categories):
        value, answers = pd.factorize(table["label"], sort=True)
        numbers = answers.to_numpy() if answers.dtype.kind == "f" else None
        return Ratings(
            item, coder, value, *indexes, (), np.zeros((len(answers), 0), bool), False, weight, numbers
        )
    value, answers = pd.factorize(table["label"])
    sets = [set(answer) if multi else {answer} for answer in answers]
    names = tuple(sorted(set().union(*sets)) if categories is None else categories)
    position = {name: k for k, name in enumerate(names)}
    member = np.zeros((len(sets), len(names)), dtype=bool)
    for row, answer in enumerate(sets):
        member[row, [position[name] for name in answer]] = True
    if multi:
        member, merged = np.unique(member, axis=0, return_inverse=True)
    else:
        member, merged = np.eye(len(names), dtype=bool), member.nonzero()[1]
    return Ratings(item, coder, merged[value], *indexes, names, member, multi, weight)
