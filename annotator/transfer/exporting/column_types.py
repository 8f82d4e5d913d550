"""Types for the formats that have them: labels as categories, and the user's columns as numbers and dates."""

import re
from collections.abc import Sequence

import pandas as pd

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.files.writers.columns import DATE

_MISSING = ["", "NA", "NaN", "nan", "#N/A"]
_WHOLE, _YEAR = r"-?(0|[1-9][0-9]{0,14})", "(19|20|21)[0-9]{2}"
_DAY, _CLOCK = _YEAR + "-[0-9]{2}-[0-9]{2}", "[ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.]0+)?)?Z?"
_DAY_FIRST, _MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
# A number with a leading zero or more digits than a double holds is a code, and stays text. So does 1,250.
_TYPES = {
    "whole number": _WHOLE,
    "number": _WHOLE + "([.][0-9]+)?([eE]-[0-9]+)?",
    "number with a comma": _WHOLE + "(,([0-9]{1,2}|[0-9]{4,}))?|-?0,[0-9]+",
    "%Y-%m-%d": _DAY,
    "%Y/%m/%d": _YEAR + "/[0-9]{1,2}/[0-9]{1,2}",
    "%d.%m.%Y": "[0-9]{1,2}[.][0-9]{1,2}[.]" + _YEAR,
    **dict.fromkeys((_DAY_FIRST, _MONTH_FIRST), "[0-9]{1,2}/[0-9]{1,2}/" + _YEAR),
    "ISO8601": f"{_DAY}({_CLOCK})?",
}
_ID_NAME = re.compile(r"(?i:(^|[\W_])ids?($|[\W_]))|[a-z]I[Dd]$")


def user_types(study: Study) -> list[str | None]:
    """The type of each of the user's columns: the first that all its cells fit, or None for text and ids."""
    own = items.columns(study)
    possible = {
        name: [] if _ID_NAME.search(name) or names.key(name) in names.ID else list(_TYPES) for name in own
    }
    filled = set()
    for chunk in items.chunks(study) if any(possible.values()) else ():
        for name in (name for name in own if possible[name]):
            cells = pd.Series(chunk[name].unique(), dtype="str")
            cells = cells[~cells.isin(_MISSING)]
            possible[name] = [
                kind
                for kind in possible[name]
                if cells.str.fullmatch(f"(?:{_TYPES[kind]})").all() and typed(cells, kind).notna().all()
            ]
            filled |= {name} if len(cells) else set()
        if not any(possible.values()):
            break
    clear = {name for name in filled if possible[name] and possible[name] != [_DAY_FIRST, _MONTH_FIRST]}
    return [possible[name][0] if name in clear else None for name in own]


def typed(column: pd.Series, kind: str) -> pd.Series:
    cells = column.mask(column.isin(_MISSING))
    if "number" in kind:
        return cells.str.replace(",", ".").astype(float).astype("Int64" if kind == "whole number" else float)
    times = pd.to_datetime(cells.str.removesuffix("Z"), format=kind, errors="coerce").astype("datetime64[ms]")
    return times if kind == "ISO8601" else times.astype(DATE)


def with_user_types(piece: pd.DataFrame, types: Sequence[str | None]) -> pd.DataFrame:
    """The user's columns are a table's last."""
    last = piece.columns[len(piece.columns) - len(types) :]
    return piece.assign(
        **{name: typed(piece[name], kind) for name, kind in zip(last, types, strict=True) if kind}
    )


def label_type(variables: Sequence[Variable]) -> pd.CategoricalDtype | None:
    """The categories of a column of these variables' labels, in the codebook's order, if each takes just one."""
    if not variables or not all(variable.categorical and not variable.multi for variable in variables):
        return None
    categories = list(dict.fromkeys(name for variable in variables for name in variable.names))
    ordered = all(variable.kind == "ordinal" and variable.names == categories for variable in variables)
    return pd.CategoricalDtype(pd.Index(categories, dtype="str"), ordered)
