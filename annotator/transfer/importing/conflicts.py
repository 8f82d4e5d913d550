"""Say where a file gives one id to two texts."""

import re
from collections.abc import Iterable

import pandas as pd

from annotator.common.errors import UserError
from annotator.files.names import listed


def explain(id: str, source: str, chunks: Iterable[pd.DataFrame]) -> UserError:
    """`chunks` are the file's items, indexed by row number."""
    rows = pd.concat(chunk.loc[(chunk["id"] == id).to_numpy(), "text"] for chunk in chunks)
    where = f"row{'s' * (len(rows) > 1)} {listed([str(row) for row in rows.index], 10)} of {source}"
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id):
        way_out = "a spreadsheet has rounded the ids, so import the original file or go without ids"
    else:
        way_out = "give each text an id of its own, or choose another id column or none"
    if rows.nunique() > 1:
        return UserError(f"The id {id} stands for different texts in {where}; {way_out}.")
    return UserError(f"The id {id} in {where} already belongs to another text; {way_out}.")
