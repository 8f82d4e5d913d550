"""Fill in the receipts of an import of codings."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.transfer.importing import conflicts
from annotator.transfer.importing.coding_tables import ArrangedTable
from annotator.transfer.importing.receipt import Receipt, row_runs

ITEM_SOURCE = "\0source"  # A column of the plan's items, under a name that no user's column has.
COMBINED = "is part of a combined answer"
_ANSWERS = {
    "long": "Variables",
    "wide": "Coders",
    "indicators": "Categories",
    "by-coder": "Items",
    "coder-variable": "Coders and variables",
    "variable-coder": "Variables and coders",
    "pairs": "Two coders for each variable",
}


@dataclass
class DroppedCells:
    """The cells that are no codings, with the reasons."""

    parts: list[pd.DataFrame] = field(default_factory=list)

    def __call__(self, cells: pd.DataFrame, unwanted: pd.Series, reason: str) -> pd.DataFrame:
        if not unwanted.any():
            return cells
        self.parts.append(cells.loc[unwanted, ["source", "row"]].assign(reason=reason))
        return cells[~unwanted]


def account_for_columns(table: ArrangedTable) -> None:
    layout, receipt = table.layout, table.receipt
    kept, receipt.columns = receipt.columns, {}
    for fate, name in (
        ("Id", layout.id),
        ("Text", layout.text),
        ("Coder", layout.coder),
        ("Variable", layout.variable),
    ):
        receipt.account_for(fate, [name])
    receipt.account_for("Answers" if len(layout.answers) == 1 else _ANSWERS[layout.shape], layout.answers)
    receipt.account_for("Kept with the codings", layout.details.values())
    for fate, names in [*kept.items(), ("Left out", layout.left_out)]:
        receipt.account_for(fate, names)
    if table.tool:
        _under_the_files_names(receipt, table.file_columns)


def _under_the_files_names(receipt: Receipt, file_columns: Sequence[str]) -> None:
    """A tool's file was converted, so the receipt drops the columns made on the way and lists those they came from."""
    own = "\n".join(file_columns)
    found = {fate: [name for name in names if name in own] for fate, names in receipt.columns.items()}
    receipt.columns = {fate: names for fate, names in found.items() if names}
    receipt.account_for("Read as the tool writes them", file_columns)


def account_for_rows(
    tables: list[ArrangedTable],
    codings: pd.DataFrame,
    held: pd.DataFrame,
    drop: DroppedCells,
    needed: list[Variable],
    study: Study | None,
) -> None:
    """Fill in the receipts. A row is used if any of its cells is a coding."""
    try:
        fates = items.fates(study, held.drop(columns=ITEM_SOURCE))
    except items.IdConflict as conflict:
        source = held.loc[(held["id"] == conflict.id).to_numpy(), ITEM_SOURCE].iloc[-1]
        raise conflicts.explain(conflict.id, tables[source].receipt.source, [held]) from None
    dropped = pd.concat(drop.parts) if drop.parts else pd.DataFrame({"source": [], "row": [], "reason": []})
    for source, table in enumerate(tables):
        receipt, own, lost = (
            table.receipt,
            codings[codings["source"] == source],
            dropped[dropped["source"] == source],
        )
        used = pd.Index(own["row"]).append(pd.Index(lost.loc[lost["reason"] == COMBINED, "row"]))
        rows = table.rows.unique()
        unused = rows[~rows.isin(used)]
        reasons = dict(table.skipped) | dict(zip(lost["row"].tolist(), lost["reason"].tolist(), strict=True))
        receipt.left_out += [(row, reasons.get(row, "has no label")) for row in unused.tolist()]
        receipt.rows_used = len(rows) - len(unused)
        for reason, cells in lost[lost["row"].isin(used) & (lost["reason"] != COMBINED)].groupby("reason"):
            receipt.notes.append(
                f"Left out of a row that was used, a cell that {reason}: row {row_runs(sorted(cells['row']))}."
            )
        states, mine = own["state"].value_counts(), fates[held[ITEM_SOURCE].to_numpy() == source]
        receipt.codings_added, receipt.codings_changed = (
            int(states.get("new", 0)),
            int(states.get("changed", 0)),
        )
        receipt.codings_already_there, receipt.coders = int(states.get("same", 0)), own["coder"].nunique()
        receipt.items_added, receipt.items_completed = (
            int((mine == "new").sum()),
            int((mine == "completed").sum()),
        )
        sizes = own.groupby("variable", sort=False)["item_id"].agg(["size", "nunique"])
        for variable in (each for each in needed if each.name in sizes.index):
            size, about = sizes.loc[variable.name]
            categories = f"; categories: {listed(variable.names)}" * variable.categorical
            receipt.notes.append(
                f"Variable {variable.name} ({variable.kind}): {counted(size, 'coding')} of "
                f"{counted(about, 'item')}{categories}."
            )
