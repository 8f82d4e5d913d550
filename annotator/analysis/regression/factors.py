"""A name in a regression as columns of numbers: one for a number, and one for each category but the reference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import Source, VariableEvidence
from annotator.analysis.findings.grouping import EMPTY, NO_DATE, Grouping, grouped, periods_of
from annotator.analysis.findings.periods import period_starts
from annotator.analysis.regression.specification import CodedName, ColumnName, Name
from annotator.common.errors import UserError
from annotator.core import items
from annotator.core.study import Study

MOST_CATEGORIES = 60
_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "."]
_TRUTH = {"TRUE": 1, "True": 1, "true": 1, "FALSE": 0, "False": 0, "false": 0}
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"
_ALMOST_A_NUMBER = r"[-+−$€£]?\d[\d.,' ]*%?"


@dataclass(frozen=True, eq=False)
class Factor:
    """`values` has a row for each item of the corpus and a column for each of `terms`; NaN where it is missing.

    A coded factor's values are the labels, and `columns` are its categories' places in `known`.
    """

    name: str
    terms: list[str]
    values: np.ndarray
    indicators: bool
    reference: str = ""  # the category that the others are compared with, if there is one
    known: VariableEvidence | None = None
    columns: tuple[int, ...] = ()
    source: str = ""  # for indicators: the column or variable
    categories: tuple[str, ...] = ()  # and the value of it that each term stands for


def factor(study: Study, name: Name, reference: str | None, source: Source) -> Factor:
    if isinstance(name, CodedName):
        return _coded(name, reference, source(name.variable))
    if name.value is None and reference is None and (number := _number(study, name)):
        return number
    codes, names = levels(study, name.grouping)
    wanted = name.value if name.value is not None else reference
    if wanted is not None and wanted not in names:
        raise UserError(
            f"No item has the value {wanted} in {name.grouping}; its values include: {', '.join(names[:10])}."
        )
    if name.value is not None:
        values = _indicators(codes, [names.index(name.value)])
        return Factor(
            name.text, [name.text], values, True, source=str(name.grouping), categories=(name.value,)
        )
    if not 1 < len(names) <= MOST_CATEGORIES:
        raise UserError(
            f"{name.text} has {len(names):,} different values, and a predictor with categories needs 2 to "
            f"{MOST_CATEGORIES}. To control for many groups, use fixed effects."
        )
    base = names[0] if reference is None else reference
    others = [place for place, each in enumerate(names) if each != base]
    shown = tuple(names[place] for place in others)
    terms, values = [f"{name.text}={each}" for each in shown], _indicators(codes, others)
    return Factor(name.text, terms, values, True, base, source=str(name.grouping), categories=shown)


def levels(study: Study, grouping: Grouping) -> tuple[np.ndarray, list[str]]:
    """Each item's place among the values, or -1 if it has none."""
    cut = grouped(study, grouping)
    names = [name for name in cut.names if name not in (EMPTY, NO_DATE)]
    return np.where(cut.groups.codes < len(names), cut.groups.codes, -1), names


def _indicators(codes: np.ndarray, places: list[int]) -> np.ndarray:
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == places)


def _coded(name: CodedName, reference: str | None, known: VariableEvidence) -> Factor:
    names, base = known.variable.names, ""
    if name.category:
        columns, terms = [known.column(name.category)], [name.text]
    else:
        used = np.flatnonzero(known.evidence.labels.any(axis=0)).tolist()
        if len(used) > MOST_CATEGORIES or len(used) < 2:
            own = known.variable.name
            tops = f", or take its top codes with {own}:1" * (known.variable.depth > 1)
            raise UserError(f"Name the categories of {own} that you mean, as in {own}={names[0]}{tops}.")
        if not known.variable.multi and known.applicable is None:
            base = names[known.column(reference) if reference else used[0]]
        columns = [column for column in used if names[column] != base]
        terms = [f"{name.text}={names[column]}" for column in columns]
    values = known.evidence.labels[:, columns].astype(float)
    shown = tuple(names[column] for column in columns)
    return Factor(name.text, terms, values, True, base, known, tuple(columns), known.variable.name, shown)


def numbers(cells: pd.Series) -> np.ndarray | None:
    """The cells as numbers, with NaN for missing ones; None unless all of them are."""
    cells = _filled(cells)
    if cells.dropna().isin(list(_TRUTH)).all():
        return cells.map(_TRUTH).to_numpy(float)
    if not cells.dropna().str.fullmatch(_NUMBER).all():
        return None
    return cells.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def _filled(cells: pd.Series) -> pd.Series:
    cells = cells.str.strip()
    return cells.mask(cells.isin(_MISSING))


def _number(study: Study, name: ColumnName) -> Factor | None:
    """The column as numbers, or a date as years since the first one. None if it holds categories."""
    column = str(name.grouping.column)
    if name.grouping.period:
        return None
    codes, distinct = pd.factorize(items.column(study, column).loc[items.corpus(study)])
    cells = pd.Series(distinct, dtype="str")
    if (values := numbers(cells)) is not None:
        binary = bool((np.isin(values, [0, 1]) | np.isnan(values)).all())
        return Factor(name.text, [name.text], values[codes, None], binary, source=column, categories=("1",))
    if periods := [period for period in periods_of(study, column) if period != "week"]:
        places, names = levels(study, Grouping(column, periods[-1]))
        starts = period_starts(pd.Series(names))
        years = np.r_[(starts - starts.min()).dt.days / 365.25, np.nan]
        return Factor(name.text, [f"{name.text} (per year)"], years[places, None], indicators=False)
    cells = _filled(cells)
    if cells.count() > 10 and cells.dropna().str.fullmatch(_ALMOST_A_NUMBER).mean() > 0.8:
        odd = cells[cells.notna() & ~cells.str.fullmatch(_NUMBER)].iloc[0]
        raise UserError(
            f"{column} looks like a column of numbers, but it holds “{odd}”. Write numbers "
            "like 1234.5 and leave missing ones empty, or name a reference value to treat them as categories."
        )
    return None
