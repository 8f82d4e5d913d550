"""doccano's CSV and JSON Lines: one coder a file, with # between the labels of a CSV."""

import pandas as pd

from annotator.files import names
from annotator.transfer.importing.layout import Layout, ToolExport


def convert(table: pd.DataFrame) -> ToolExport | None:
    text = next((name for name in ("text", "data") if name in table), None)
    if (
        text is None
        or list(table.columns[-2:]) != ["label", "Comments"]
        or names.find(table.columns, names.CODER)
    ):
        return None
    id = "id" if "id" in table else None
    # doccano writes an empty list for a text that nobody has reached.
    codings = table.drop(columns="Comments").replace({"label": {"[]": ""}})
    items = table.drop(columns="Comments")
    return ToolExport(
        "doccano", codings, Layout("long", ("label",), id, text, separator="#"), items, id, text
    )
