"""The corpus cut into groups by one of the user's columns, or by periods of it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.findings.periods import PERIODS, period_names
from annotator.common.errors import UserError
from annotator.core import codebook, items
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study, cached_per_revision
from learner.estimates.groups import Groups

ALL, EMPTY, NO_DATE = "all", "(empty)", "(no date)"
MOST_GROUPS = 50_000


@dataclass(frozen=True)
class Grouping:
    """No column means the whole corpus."""

    column: str | None = None
    period: str | None = None

    def __str__(self) -> str:
        if self.period and self.period != str(self.column).casefold():
            return f"{self.period} of {self.column}"
        return self.column or "the whole corpus"


WHOLE = Grouping()


@dataclass(frozen=True, eq=False)
class Grouped:
    """`groups` follows the order of `items.corpus`, and numbers the `names`."""

    names: list[str]
    groups: Groups

    def number(self, name: str) -> int:
        if name not in self.names:
            raise UserError(f"There is no group {name}; the first are: {', '.join(self.names[:10])}.")
        return self.names.index(name)

    def pair(self, first: str, second: str) -> tuple[int, int]:
        if first == second:
            raise UserError("A difference needs two different groups; choose another.")
        return self.number(first), self.number(second)


@cached_per_revision
def grouped(study: Study, grouping: Grouping) -> Grouped:
    """Groups in natural order. Padding is ignored, and items without a value form a last group."""
    corpus = items.corpus(study)
    if grouping.column is None:
        if grouping.period:
            raise UserError("A period needs a column of dates to group by.", option="by")
        return Grouped([ALL], Groups.whole(len(corpus)))
    codes, distinct = pd.factorize(items.column(study, grouping.column).loc[corpus])
    values = pd.Series(distinct, dtype="str").str.strip()
    if grouping.period:
        values = period_names(values, grouping.period, grouping.column).fillna(NO_DATE)
    else:
        values = values.replace({"": EMPTY, ALL: f"{ALL} ({grouping.column})"})
    if values.nunique() > MOST_GROUPS:
        raise UserError(
            f"{grouping.column} has over {MOST_GROUPS:,} distinct values; choose a column with fewer, "
            "or a period if it holds dates."
        )
    names = sorted(values.unique(), key=_natural)
    return Grouped(names, Groups(pd.Index(names).get_indexer(values)[codes].astype(np.intp), len(names)))


def _natural(name: str) -> tuple[bool, str, str]:
    return name in (EMPTY, NO_DATE), re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


@cached_per_revision
def glimpse(study: Study) -> pd.DataFrame:
    """The user's columns for a few hundred random items, to judge what they hold."""
    return items.table(study, items.random_numbers(study).nsmallest(500).index)[items.columns(study)]


def suggested_column(study: Study) -> str | None:
    """The first column that looks like groups: a few dozen values at most, each of several items.

    A column of the codebook's own categories holds labels, and shares by it would be circular.
    """
    some = glimpse(study)
    categories = [
        {"", *map(normalised_name, variable.names)} for variable in codebook.current(study).variables
    ]
    for name, column in some.items():
        if 1 < column.nunique() <= min(60, len(some) / 3):
            values = set(map(normalised_name, column.unique()))
            if not any(values <= names for names in categories):
                return str(name)
    return None


@cached_per_revision
def periods_of(study: Study, column: str) -> list[str]:
    """The periods that a column can be cut into, judged by some of its values."""
    values, found = glimpse(study)[column].str.strip(), []
    for period in PERIODS:
        try:
            period_names(values, period, column)
        except UserError:
            break
        found.append(period)
    return found
