"""What the values of a column say about its purpose."""

import re
import unicodedata

import pandas as pd

from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import SEPARATOR, normalised_name

YES = frozenset({"1", "true", "yes", "y", "x", "wahr", "vrai"})
NO = frozenset({"0", "false", "no", "n", "falsch", "faux"})
# How R, pandas, Excel, Stata and SPSS write a missing value.
MISSING = frozenset({"NA", "NaN", "nan", "<NA>", "#N/A", ".", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!"})
# How people write one. Among words these may be categories.
MISSING_NUMBER = MISSING | {"-", "–", "—", "?", "N/A", "n/a", "na", "NULL", "null"}
CODER_NAME = re.compile(
    r"(?i)(?<![a-z])(coder|rater|annotator|expert|crowd|worker|judge|observer|kodierer)(?![a-z])"
)
SUMMARY_NAME = re.compile(
    r"(?i)majority|consensus|final|gold|agree|adjudicat|truth|total|^mean|^median|^mode$|^n_"
)
_DATE = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d"
_WHOLE_NUMBER = re.compile(r"^(-?\d+)[.,]0{1,2}$")


def plain(cell: str) -> str:
    """A label without its padding. A program that writes 1 in one column may write 1.0 in the next."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFC", cell).strip())


def values(column: pd.Series) -> set[str]:
    names = (name for cell in column.unique() for name in cell.split(SEPARATOR))
    return {normalised_name(plain(name)) for name in names if name.strip() not in MISSING} - {""}


def is_indicator(column: pd.Series) -> bool:
    """Whether a column holds yes and no, but for a few slips."""
    counts = column[~column.str.strip().isin([*MISSING, ""])].value_counts()
    marks = [plain(cell).casefold() in YES | NO for cell in counts.index[:12]]
    one_spelling = len(values(column) & YES) <= 1
    return len(counts) > 0 and one_spelling and counts.iloc[:12][marks].sum() >= 0.98 * counts.sum()


def is_categorical(column: pd.Series) -> bool:
    """Whether a column holds labels rather than ids, measurements or free text."""
    filled = column[column != ""]
    if filled.empty or filled.str.startswith(("[", '{"choices"')).all():
        return not filled.empty
    if filled.str.match(_DATE).all():
        return False
    distinct = filled.nunique()
    return distinct <= MOST_CATEGORIES and (distinct <= 12 or distinct <= len(filled) * 0.7)
