"""Ids that cannot be trusted: one that stands for two texts, and those that a spreadsheet has rounded."""

from collections.abc import Iterable

import pandas as pd

from annotator.common.errors import UserError
from annotator.files.names import listed

_EXACT_DIGITS = 15


def explain(id: str, source: str, chunks: Iterable[pd.DataFrame]) -> UserError:
    """`chunks` are the file's items, indexed by row number."""
    rows = pd.concat(chunk.loc[(chunk["id"] == id).to_numpy(), "text"] for chunk in chunks)
    where = f"row{'s' * (len(rows) > 1)} {listed([str(row) for row in rows.index], 10)} of {source}"
    way_out = "give each text an id of its own, or choose another id column or none"
    if rows.nunique() > 1:
        return UserError(f"The id {id} stands for different texts in {where}; {way_out}.", "id")
    return UserError(f"The id {id} in {where} already belongs to another text; {way_out}.", "id")


def check_not_rounded(ids: pd.Series, column: str, source: str) -> None:
    """Refuse ids such as 1.25018E+18, and long ones that all have only zeros after their 15th digit."""
    rounded = ids[ids.str.contains("+", regex=False).to_numpy()]
    rounded = rounded[rounded.str.fullmatch(r"\s*\d([.,]\d+)?[Ee]\+\d\d\s*").to_numpy()]
    if rounded.empty:
        long = ids[(ids.str.len() > _EXACT_DIGITS + 1).to_numpy()]
        if len(long) > 2 and long.str.fullmatch(rf"\d{{{_EXACT_DIGITS}}}0+").all() and long.nunique() > 2:
            rounded = long
    if len(rounded):
        raise UserError(
            f"The ids in “{column}” of {source} have been rounded, as {rounded.iloc[0].strip()} in row "
            f"{rounded.index[0]} shows. Excel keeps only 15 digits of a number, so different items may now share an "
            "id. Import the original file, or choose another id column or none.",
            "id",
        )
