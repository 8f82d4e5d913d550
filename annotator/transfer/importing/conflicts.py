"""Ids that cannot be trusted: one that stands for two texts, and those that a spreadsheet has rounded."""

from collections.abc import Iterable

import pandas as pd

from annotator.common.errors import UserError
from annotator.files.names import listed

_EXACT_DIGITS = 15
_SCIENTIFIC = r" *[0-9]([.,][0-9]+[Ee]\+?|[Ee]\+)[0-9]{2} *"  # With \d, pandas would take a much slower way.


def explain(id: str, source: str, chunks: Iterable[pd.DataFrame]) -> UserError:
    """`chunks` are the file's items, indexed by row number."""
    rows = pd.concat(chunk.loc[(chunk["id"] == id).to_numpy(), "text"] for chunk in chunks)
    where = f"row{'s' * (len(rows) > 1)} {listed([str(row) for row in rows.index], 10)} of {source}"
    way_out = "give each text an id of its own, or choose another id column or none"
    if rows.nunique() > 1:
        return UserError(f"The id {id} stands for different texts in {where}; {way_out}.", "id")
    return UserError(f"The id {id} in {where} already belongs to another text; {way_out}.", "id")


def rounded(ids: pd.Series) -> pd.Series:
    """The ids such as 1.25018E+18, or the long ones if they all have only zeros after their 15th digit."""
    short = ids[ids.str.fullmatch(_SCIENTIFIC).to_numpy()]
    long = ids[(ids.str.len() > _EXACT_DIGITS + 1).to_numpy()]
    # One or two may end in zeros by chance.
    is_padded = long.str.fullmatch(rf"[0-9]{{{_EXACT_DIGITS}}}0+").all() and long.nunique() > 2
    return long if is_padded else short


def check_not_rounded(ids: pd.Series, column: str, source: str) -> None:
    for row, id in rounded(ids).items():
        raise UserError(
            f"The ids in “{column}” of {source} have been rounded, as {id.strip()} in row {row} shows. Excel keeps "
            "only 15 digits of a number, so different items may now share an id. Import the original file, or "
            "choose another id column or none.",
            "id",
        )
