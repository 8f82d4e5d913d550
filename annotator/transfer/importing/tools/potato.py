"""Potato's annotations: a column for each variable and category, which is filled where it was chosen."""

import json
import re
from collections import defaultdict

import pandas as pd

from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.tools.tool_export import ToolExport

# Potato 1 writes label_annotations in JSON and ::: in tables; Potato 2 writes labels, and a dot in tables.
_ANSWER = re.compile(r"(?:label_annotations|labels)\.(.+?)\.(.+)|(.+?):::(.+)")
_FLAT_ANSWER = re.compile(r"([^.]+)\.([^_].*)")
_OWN_VALUE = ("slider", "text_box", "number")  # Here the cell is the answer, and not a mark.


def convert(table: pd.DataFrame) -> ToolExport | None:
    id = next((name for name in ("instance_id", "id") if name in table), None)
    coder = next((name for name in ("user_id", "user") if name in table), None)
    is_second = id == "instance_id" and coder == "user_id"
    if not (id and ("displayed_text" in table or is_second)):
        return None
    found = {name: match for name in table if (match := _ANSWER.fullmatch(name))}
    if is_second and not found:
        found = {name: match for name in table if (match := _FLAT_ANSWER.fullmatch(name))}
    if not found:
        return None
    chosen: dict[str, list[pd.Series]] = defaultdict(list)
    for name, match in found.items():
        variable, category = filter(None, match.groups())
        cells = table[name].mask(table[name].str.lower() == "false", "")
        chosen[variable].append(
            cells
            if category in _OWN_VALUE
            else cells.mask(cells != "", re.sub(r"^scale_(?=\d+$)", "", category))
        )
    text = "displayed_text" if "displayed_text" in table else None
    items = table[[name for name in (id, text) if name]]
    answers = {
        variable: [
            json.dumps(list(filter(None, row))) if any(row) else "" for row in zip(*marks, strict=True)
        ]
        for variable, marks in chosen.items()
    }
    codings = table[[name for name in (id, text, coder) if name]].assign(**answers).astype("str")
    left_out = tuple(name for name in table if name not in (id, text, coder) and name not in found)
    layout = Layout("long", tuple(answers), id, text, coder)
    return ToolExport(
        "Potato", codings, layout, items, id, (text,) if text else (), left_out, coder_is_folder=coder is None
    )
