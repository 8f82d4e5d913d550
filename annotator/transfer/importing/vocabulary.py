"""How answers are spelled: numbers, yes and no, the marks for a missing answer, and case in any alphabet."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import YES, normalised_name

NO = frozenset({"0", "false", "no", "n", "falsch", "faux"})
# How R, pandas, Excel, Stata and SPSS write a missing value.
MISSING = frozenset({"NA", "NaN", "nan", "<NA>", "#N/A", ".", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NV"})
# How people write one. Among words these may be categories.
MISSING_NUMBER = MISSING | {
    "#",
    "-",
    "--",
    "–",
    "—",
    "?",
    "*",
    "N/A",
    "n/a",
    "n.a.",
    "na",
    "NULL",
    "null",
    "k.A.",
    "missing",
}
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d")
_WHOLE_NUMBER = re.compile(r"^(-?\d+)[.,]0{1,2}$")
_NUMBER = re.compile(r"([+-]?)(\d*)(?:[.,](\d+))?")
_EXPONENT = re.compile(r"[+-]?\d(\.\d+)?[eE][+-]\d\d?")  # Without its sign, 1E2 may be a code.
# Capitals lose the accents of Greek, and Turkish has a dotted and a dotless i in each case.
_SAME_LETTERS = str.maketrans("ıάέήίόύώ−", "iαεηιουω-", "\u0307\u200b\ufeff")


def plain(cell: str) -> str:
    """A label without its padding. A program that writes 1 in one column may write 1.0 in the next."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFC", cell).strip())


def number(cell: str) -> str | None:
    """The one spelling of a number: +1, 1.0 and a full-width 1 are all 1, and 0,50 is 0.5. None for a word."""
    typed = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    match = _NUMBER.fullmatch(f"{Decimal(typed):f}" if _EXPONENT.fullmatch(typed) else typed)
    if not match or not (match[2] or match[3]) or len(match[2]) > 100:
        return None
    fraction = (match[3] or "").rstrip("0")
    digits = str(int(match[2] or 0)) + f".{fraction}" * bool(fraction)
    return "-" * (match[1] == "-" and digits != "0") + digits


def word_key(name: str) -> str:
    """What two spellings of a word share if they differ only in case, width, padding or a full stop."""
    word = normalised_name(unicodedata.normalize("NFKC", plain(name))).translate(_SAME_LETTERS)
    return word[:-1] if word[-2:-1].isalpha() and word.endswith(".") else word


def key(name: str) -> str:
    return number(name) or word_key(name)


def each(column: pd.Series, function: Callable[[Any], Any], dtype: str | type = "str") -> pd.Series:
    """The function of each cell, called once for each distinct one."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    values = pd.Series([function(cell) for cell in distinct.tolist()], dtype=dtype)
    return values.take(codes).set_axis(column.index)


def values(column: pd.Series) -> set[str]:
    """The keys of the answers in a column."""
    cells = [cell for cell in column.unique() if cell.strip() not in MISSING_NUMBER]
    return {key(part) for cell in cells for part in ([cell] if number(cell) else re.split("[|,;]", cell))} - {
        ""
    }


def share_answers(columns: Sequence[pd.Series]) -> bool:
    """Whether the columns could be coders of one variable: each mostly uses answers that another has too."""
    used = [values(column) for column in columns]
    for place, own in enumerate(used):
        others = set().union(*used[:place], *used[place + 1 :])
        if own and others and len(own & others) * 2 < min(len(own), len(others)):
            return False
    return True


def is_indicator(column: pd.Series) -> bool:
    """Whether a column holds yes and no, but for a few slips."""
    counts = column[~column.str.strip().isin([*MISSING_NUMBER, ""])].value_counts()
    marks = [key(cell) in YES | NO for cell in counts.index[:12]]
    one_spelling = len(values(column) & YES) <= 1
    return len(counts) > 0 and one_spelling and counts.iloc[:12][marks].sum() >= 0.98 * counts.sum()


def ticked(table: pd.DataFrame) -> np.ndarray:
    """Which cells of 0/1 columns say yes."""
    return np.column_stack([each(column, lambda cell: key(cell) in YES, bool) for _, column in table.items()])


def is_measure(column: pd.Series) -> bool:
    """Whether a column holds numbers, other than a count of its rows."""
    used = values(column)
    is_index = column.is_unique and all(map(str.isdecimal, used))
    return bool(used) and all(map(number, used)) and not is_index


def is_categorical(column: pd.Series) -> bool:
    """Whether a column could hold labels, unlike one of ids, measurements or free text."""
    filled = column[column != ""]
    if filled.empty or filled.str.startswith(("[", '{"choices"')).all():
        return not filled.empty
    distinct = filled.unique()
    few = len(distinct) <= MOST_CATEGORIES and (len(distinct) <= 12 or len(distinct) <= len(filled) * 0.7)
    return few and not all(map(_DATE.match, distinct))
