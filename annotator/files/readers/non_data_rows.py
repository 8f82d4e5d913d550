"""Rows that a spreadsheet has around its data: units under the header, and totals at the foot."""

import re

import numpy as np
import pandas as pd

from annotator.files import names

_UNIT = r"[-–—%$€£]?|[(\[](?:[^\d\"']+|\d+ ?[-–] ?\d+)[)\]]"
_SUMMARY = re.compile(
    r"(?:grand|sub|column)?(?:totals?|sum|mean|average)|count|n|median|sd|(?:percent)?agreement|kappa|alpha"
    r"|summe|gesamt(?:ergebnis)?|mittelwert|somme|moyenne|totale|totaal|suma|合计|合計|итого"
)
_FOOT_ROWS = 6


def units_row(table: pd.DataFrame) -> list[int]:
    """The first row, if it has nothing but marks such as "-" or "(1-5)", each above a column of numbers."""
    if len(table) < 3 or len(table.columns) < 2:
        return []
    first = table.iloc[0].str.strip()
    if not first.str.fullmatch(_UNIT).all():
        return []
    below = table.iloc[1:][first.index[first != ""]]
    return [table.index[0]] if all(_is_numeric(column) for _, column in below.items()) else []


def summary_rows(table: pd.DataFrame) -> list[int]:
    """The last rows that have "Total", "Mean" or the like and then only numbers.

    The word could be a text, so it must stand among numbered ids, or a number must fit the rows above.
    """
    foot = 0
    while foot < min(_FOOT_ROWS, len(table) - 2) and _is_headed(table.iloc[-foot - 1]):
        foot += 1
    above = table.iloc[: len(table) - foot]
    return [number for number in table.index[len(above) :] if _sums_up(_filled(table.loc[number]), above)]


def _filled(cells: pd.Series) -> pd.Series:
    return cells[cells.str.strip() != ""]


def _numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(_filled(cells).str.strip(" %").str.replace(",", "."), errors="coerce")


def _is_numeric(cells: pd.Series) -> bool:
    return bool(_numbers(cells).notna().mean() > 0.5)


def _is_headed(row: pd.Series) -> bool:
    cells = _filled(row)
    word = len(cells) > 1 and _SUMMARY.fullmatch(names.key(cells.iloc[0]))
    return bool(word and _numbers(cells.iloc[1:]).notna().all())


def _sums_up(row: pd.Series, above: pd.DataFrame) -> bool:
    if above[row.index[0]].str.fullmatch(r"\S*\d\S*").all():
        return True
    for name, number in _numbers(row.iloc[1:]).items():
        column = _numbers(above[name])
        fits = np.isclose(number, [column.sum(), column.mean(), len(column)], 0, 0.005).any()
        if fits and number not in column.array:  # Else it may be just another of them.
            return True
    return False
