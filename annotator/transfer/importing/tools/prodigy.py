"""Prodigy's JSON Lines: choices in `accept`, or a proposed `label` that was accepted or rejected."""

import pandas as pd

from annotator.transfer.importing.columns import content_id
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.tools.tool_export import ToolExport


def convert(table: pd.DataFrame) -> ToolExport | None:
    if not {"text", "answer"} <= set(table.columns) or not {"_input_hash", "_task_hash"} & set(table.columns):
        return None
    id = next((name for name in ("id", "meta.id") if name in table and (table[name] != "").all()), None)
    items = table[[name for name in table.columns if name in ("text", id) or name.startswith("meta.")]]
    skipped = table["answer"].map({"ignore": "was ignored in Prodigy"}).fillna("")
    if "accept" in table:
        codings = items.assign(label=table["accept"])
        skipped = skipped.mask(table["answer"] == "reject", "was rejected in Prodigy")
    elif "label" in table:
        codings = items.assign(variable=table["label"], label=table["answer"])
    else:
        codings = items
    coder = next(
        (name for name in ("_annotator_id", "_session_id") if name in table and table[name].any()), None
    )
    if coder:
        codings = codings.assign(coder=table[coder])
    layout = Layout(
        "long",
        ("label",) * ("label" in codings),
        id,
        "text",
        coder and "coder",
        "variable" if "variable" in codings else None,
    )
    if id is None:  # A text comes once for each coder and label, but is one item.
        items = items.assign(id=[content_id([text]) for text in items["text"]])
    left_out = tuple(name for name in table if name not in (*items, "accept", "label", "answer", coder))
    return ToolExport(
        "Prodigy", codings, layout, items, id or "id", ("text",), left_out, skipped[skipped != ""].to_dict()
    )
