"""Any layout of codings as one long table, still in the file's own words."""

import json
import re

import numpy as np
import pandas as pd

from annotator.core.coders import ROLES
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.crossed import crossed
from annotator.transfer.importing.layout import DETAILS, Layout
from annotator.transfer.importing.receipt import Receipt

_ROLE_SUFFIX = re.compile(rf"(.+) \(({'|'.join(ROLES)})\)")


def long_cells(table: pd.DataFrame, layout: Layout, default_coder: str, receipt: Receipt) -> pd.DataFrame:
    """A row for each cell with an answer, in reading order and indexed by the file's row numbers.

    Columns: place (the row's position in `table`), column (the one it stood in), coder, cell, and each
    of DETAILS, which are "" where the file says nothing.
    """
    answers = (
        _ticked(table, layout.answers, receipt)
        if layout.shape == "indicators"
        else table[list(layout.answers)]
    )
    places, which = np.nonzero((answers.apply(lambda column: column.str.strip()) != "").to_numpy())
    heads = np.array(answers.columns, dtype=object)[which]
    cells = pd.DataFrame({"column": heads, "cell": answers.to_numpy()[places, which]}, dtype="str")
    details = layout.details(table.columns)
    for detail in DETAILS:
        cells[detail] = table[details[detail]].array[places] if detail in details else ""
    if layout.shape == "wide" and not details and (pairs := crossed(table, layout.answers)):
        cells["coder"] = cells["column"].map({head: coder for head, (coder, _) in pairs.items()})
        cells["variable"] = cells["column"].map({head: variable for head, (_, variable) in pairs.items()})
    elif layout.shape == "wide":
        matches = {head: _ROLE_SUFFIX.fullmatch(head) for head in layout.answers}
        cells["coder"] = cells["column"].map(
            {head: match[1] if match else head for head, match in matches.items()}
        )
        cells["role"] = cells["column"].map(
            {head: match[2] if match else "" for head, match in matches.items()}
        )
    else:
        cells["coder"] = table[layout.coder].array[places] if layout.coder else default_coder
    if layout.shape == "long" and len(layout.answers) > 1:
        cells["variable"] = cells["column"]
    return cells.assign(place=places).set_axis(table.index[places])


def _ticked(table: pd.DataFrame, categories: tuple[str, ...], receipt: Receipt) -> pd.DataFrame:
    """0/1 columns as one column of lists. A row with nothing in any of them has no answer."""
    marks = table[list(categories)].map(
        lambda cell: "" if cell in vocabulary.MISSING else vocabulary.plain(cell).casefold()
    )
    slips = (~marks.isin([*vocabulary.YES, *vocabulary.NO, ""])).any(axis=1)
    receipt.without(table, slips, "has something other than 0 or 1 for a category")
    marks = marks.mask(slips, "", axis=0)
    heads = np.array(categories, dtype=object)
    lists = [json.dumps(heads[row].tolist()) for row in marks.isin(vocabulary.YES).to_numpy()]
    return pd.DataFrame({"label": lists}, index=table.index, dtype="str").where(
        (marks != "").any(axis=1), "", axis=0
    )
