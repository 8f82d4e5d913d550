"""doccano's CSV and JSON Lines: one coder a file, with # between the labels of a CSV."""

import pandas as pd

from annotator.files import names
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.tools.tool_export import ToolExport


def convert(table: pd.DataFrame) -> ToolExport | None:
    text = next((name for name in ("text", "data") if name in table), None)
    if (
        text is None
        or not {"label", "Comments"} <= set(table.columns)
        or names.find(table.columns, names.CODER)
    ):
        return None
    id, items = "id" if "id" in table else None, table.drop(columns="Comments")
    # doccano writes an empty list for a text that nobody has reached.
    codings = table.replace({"label": {"[]": ""}, "Comments": {"[]": ""}})
    layout = Layout("long", ("label",), id, text, details={("note", ""): "Comments"}, separator="#")
    return ToolExport("doccano", codings, layout, items, id, (text,), ("Comments",))
