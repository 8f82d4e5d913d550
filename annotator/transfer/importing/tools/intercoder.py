"""Intercoder's own exports of labels, predictions and history. Codings and items are plain tables."""

from dataclasses import replace
from itertools import takewhile

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.coders import MODEL
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.tools.tool_export import ToolExport

_DESIGN = ("sampled", "inclusion_probability", "excluded")
_OF_A_LABEL = ("_source", "_codings", "_agreement", "_rank", "_depth_", "_machine_", ": ")


def convert(table: pd.DataFrame) -> ToolExport | None:
    present = set(table.columns)
    if {"item_id", "coder", "state", "latest", "round"} <= present:
        raise UserError(
            "A history also holds changed and practice answers; import the codings export instead."
        )
    # The columns after the text are the user's, and may have any name.
    ours = list(takewhile(lambda name: name != "text", table.columns))
    if {"id", "variable", "label", "source"} <= set(ours) and (table["source"] == "model").all():
        text = "text" if "text" in present else None
        items = table[["id", *table.columns[len(ours) :]]]
        # Under the role `model`, they can never be taken for people's labels.
        codings = table.filter(["id", "text", "variable", "label"])
        codings = codings.assign(coder="Intercoder's model", role=MODEL)
        layout = Layout("long", ("label",), "id", text, "coder", "variable", {("role", ""): "role"})
        if "probability" in ours:
            codings = codings.assign(probability=table["probability"])
            layout = replace(layout, details={**layout.details, ("confidence", ""): "probability"})
        left_out = tuple(name for name in table if name not in codings)
        return ToolExport("Intercoder", codings, layout, items, "id", (text,) if text else (), left_out)
    variables = tuple(name for name in table.columns if {f"{name}_source", f"{name}_agreement"} <= present)
    if variables and {"id", "text", *_DESIGN} <= present:
        derived = tuple(name + suffix for name in variables for suffix in _OF_A_LABEL)
        codings = table[
            [name for name in table.columns if name not in _DESIGN and not name.startswith(derived)]
        ]
        scales = {name: _scale(table, name) for name in variables if f"{name}_rank" in table}
        left_out = tuple(name for name in table if name not in codings)
        layout = Layout("long", variables, "id", "text")
        return ToolExport("Intercoder", codings, layout, table, "id", ("text",), left_out, scales=scales)
    return None


def _scale(table: pd.DataFrame, name: str) -> Scale:
    ranks = pd.to_numeric(table[f"{name}_rank"], errors="coerce").dropna().sort_values()
    return Scale(tuple(table.loc[ranks.index, name].unique()), "ordinal")
