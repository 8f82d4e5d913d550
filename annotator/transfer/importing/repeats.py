"""Where one coder answers an item more than once: a correction, several categories, or a column that was missed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.names import listed
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.coding_tables import SHEET_COLUMN, ArrangedTable
from annotator.transfer.importing.options import CodingOptions

WHO = ["item_id", "coder"]
# Up to this share of a named coder's answers may be changed in a later row without a question.
_CORRECTIONS = 0.1


def combines(
    rows: pd.DataFrame, is_multi: bool, tables: Sequence[ArrangedTable], options: CodingOptions
) -> bool:
    """Whether the repeated `rows` of a variable each add a category, unlike corrections, of which the last counts."""
    if options.repeated:
        return options.repeated == "combine"
    again = rows[rows.duplicated(WHO, keep=False)]
    differing = again.drop_duplicates([*WHO, "label"])
    clashes = differing[differing.duplicated(WHO)]
    if clashes.empty:
        return False
    first = clashes.iloc[0]
    places = again[(again["item_id"] == first["item_id"]) & (again["coder"] == first["coder"])]
    sources = [tables[source] for source in places["source"].unique()]
    if is_multi and len(sources) == 1 and all(len(label) == 1 for label in again["label"].unique()):
        return True
    table = sources[0]
    named = table.layout.coder or table.layout.shape != "long"
    if len(sources) == 1 and (table.tool or named and len(clashes) <= max(2, _CORRECTIONS * len(rows))):
        return False
    readings = _missed_columns(sources, named=bool(named))
    readings.append(Reading("The last answer counts", {"repeated": "last"}))
    if isinstance(first["label"], tuple):
        readings.append(
            Reading("Each row adds a category, so the variable is multi-label", {"repeated": "combine"})
        )
    where = listed(
        [
            f"row {row} of {tables[source].receipt.source}"
            for source, row in places[["source", "row"]].to_numpy()
        ],
        3,
    )
    who = first["coder"] if named else "The same coder"
    raise AmbiguousFile(
        f"{who} gives item {first['item_id']} different answers, in {where}. How should such rows be read?",
        readings,
    )


def combined(rows: pd.DataFrame) -> pd.Series:
    """For each row, all the categories that its coder gave its item."""
    groups = rows.groupby(WHO, sort=False).ngroup().to_numpy()
    chosen: list[dict[str, None]] = [{} for _ in range(groups.max() + 1)]
    for group, label in zip(groups.tolist(), rows["label"].tolist(), strict=True):
        chosen[group].update(dict.fromkeys(label))
    return pd.Series(list(map(tuple, chosen)), dtype=object).take(np.asarray(groups)).set_axis(rows.index)


def _missed_columns(sources: Sequence[ArrangedTable], named: bool) -> list[Reading]:
    """The columns and sheets that would tell the repeated rows apart."""
    table, layout = sources[0].cells, sources[0].layout
    if len(sources) > 1:
        sheets = [each.cells[SHEET_COLUMN].iloc[0] for each in sources if SHEET_COLUMN in each.cells]
        columns = [SHEET_COLUMN] if len(sheets) == len(sources) else []
        alone = [Reading(f"Only the sheet {sheet} is read", {"sheet": sheet}) for sheet in sheets[:3]]
    else:
        key = [name for name in (layout.id or layout.text, layout.coder, layout.variable) if name]
        free = [name for name in layout.unused(table.columns) if vocabulary.is_categorical(table[name])]
        columns, alone = [name for name in free if not table.duplicated([*key, name]).any()][:3], []
    coders = [Reading(f"“{name}” names the coder", {"coder_column": name}) for name in columns if not named]
    return [
        *coders,
        *(Reading(f"“{name}” names the variable", {"variable_column": name}) for name in columns),
        *alone,
    ]
