"""The codings exports: long, wide, and the whole history."""

from collections.abc import Mapping, Sequence

import pandas as pd

from annotator.core import codings, items, rounds
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.transfer.exporting.joining import label_column, with_user_columns

LONG = (
    "coder",
    "role",
    "variable",
    "label",
    "draw",
    "kind",
    "sampled",
    "blind",
    "round",
    "version",
    "seconds",
    "note",
)
HISTORY = (
    "coder",
    "role",
    "variable",
    "label",
    "draw",
    "state",
    "latest",
    "blind",
    "round",
    "version",
    "seconds",
    "time",
    "note",
)


def long_rows(
    study: Study, variables: Sequence[Variable], aliases: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The codings that count, by item, variable and coder, with their items' texts and columns."""
    rows = _counting(study, variables, aliases)
    described = items.table(study, rows["item"].unique()).loc[rows["item"]]
    ours = rows[list(LONG)].assign(text=described["text"].array)
    ours.insert(0, "item_id", described["id"].array)
    return with_user_columns(ours, described)


def wide_rows(
    study: Study, variables: Sequence[Variable], aliases: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A row for each item and variable, and a column for each coder, headed as in "Anna (expert)".

    A cell cannot say that it answered a test question or was not blind, so those codings are left out.
    """
    rows = _counting(study, variables, aliases)
    rows = rows[(rows["draw"] != "test") & (rows["blind"] == 1)]
    people = rows.drop_duplicates("coder_id").sort_values("coder_id")
    heads = [f"{name} ({role})" for name, role in zip(people["coder"], people["role"], strict=True)]
    grid = rows.pivot(index=["item", "order"], columns="coder_id", values="label").reindex(
        columns=people["coder_id"]
    )
    first = rows.drop_duplicates(["item", "order"])
    described = items.table(study, first["item"].unique()).loc[first["item"]]
    ours = {
        "item_id": described["id"],
        "text": described["text"],
        "variable": first["variable"],
        "kind": first["kind"],
    }
    columns = dict(
        zip(
            names.distinct(heads, ours),
            (label_column(cells, variables) for _, cells in grid.items()),
            strict=True,
        )
    )
    return pd.DataFrame({name: column.array for name, column in (ours | columns).items()})


def history_rows(
    study: Study, variables: Sequence[Variable], aliases: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Every answer ever stored, in order: changed, undone, unsure, practice and adjudication too."""
    rows = codings.history(study)
    rows = _readable(
        study, rows[rows["variable"].isin([variable.name for variable in variables])], variables, aliases
    )
    time = pd.to_datetime(rows["created"], unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    ours = rows.assign(time=time, latest=rows["latest"].astype(int))[list(HISTORY)]
    ours.insert(0, "item_id", rows["item"].map(items.table(study, rows["item"].unique())["id"]).astype("str"))
    return ours


def _counting(study: Study, variables: Sequence[Variable], aliases: Mapping[str, str] | None) -> pd.DataFrame:
    parts = [
        codings.codings(study, variable, tests=True, models=True).assign(
            variable=variable.name, kind=variable.kind, order=order
        )
        for order, variable in enumerate(variables)
    ]
    rows = pd.concat(parts).sort_values(["item", "order", "coder_id"], ignore_index=True)
    return _readable(study, rows.astype({"sampled": int}), variables, aliases)


def _readable(
    study: Study, rows: pd.DataFrame, variables: Sequence[Variable], aliases: Mapping[str, str] | None
) -> pd.DataFrame:
    """Under aliases the notes go too, since people sign them and name each other."""
    rows = rows.assign(
        label=label_column(rows["label"], variables),
        round=rows["round"].map({each.id: each.name for each in rounds.every(study)}).astype("str"),
        blind=rows["blind"].astype(int),
    )
    return rows if aliases is None else rows.assign(coder=rows["coder"].map(aliases).astype("str"), note="")
