"""Argilla's records, flat or nested: for each question, a list of responses and of who gave them."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from annotator.files.cells import cell_text
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layout import Layout, ToolExport

_BOOKKEEPING = ("status", "_server_id", "inserted_at", "updated_at")


def convert(table: pd.DataFrame) -> ToolExport | None:
    flat = [name.removesuffix(".responses.users") for name in table if name.endswith(".responses.users")]
    nested = [name.removeprefix("responses.") for name in table if name.startswith("responses.")]
    if "id" not in table or not (
        flat or nested and table[f"responses.{nested[0]}"].str.contains('"user_id"').any()
    ):
        return None
    others = [
        name
        for name in table
        if name in _BOOKKEEPING
        or {"responses", "suggestion", "suggestions", "vectors"} & set(name.split("."))
    ]
    items = table.drop(columns=others)
    text = columns.propose_text(items.drop(columns="id").rename(columns={"fields.text": "text"}))
    text = "fields.text" if text == "text" and text not in items else text
    rows = [
        (place, question, *response)
        for question in flat or nested
        for place, record in enumerate(table.filter(like=question).to_dict("records"))
        for response in _responses(record, question)
    ]
    given = pd.DataFrame(rows, columns=["place", "variable", "coder", "label"])
    closed = [
        question
        for question, answers in given.groupby("variable")
        if vocabulary.is_categorical(answers["label"])
    ]
    given = given[given["variable"].isin(closed)]
    unanswered = pd.DataFrame({"place": pd.RangeIndex(len(table)).difference(given["place"])})
    given = pd.concat([given, unanswered]).fillna("").sort_values("place", kind="stable")
    own = items.set_axis(columns.user_names(items.columns, ["variable", "coder", "label"]), axis=1)
    codings = own.iloc[given.pop("place").astype(int)].assign(
        **{name: column.array for name, column in given.astype("str").items()}
    )
    left_out = tuple(
        name
        for name in others
        if not any(question in name.split(".") and "responses" in name for question in closed)
    )
    return ToolExport(
        "Argilla",
        codings,
        Layout("long", ("label",), "id", text, "coder", "variable"),
        items,
        "id",
        (text,) if text else (),
        left_out,
    )


def _responses(record: dict[str, str], question: str) -> Iterator[tuple[str, str]]:
    """The user and the value of each response that was submitted, unlike drafts and discarded ones."""

    def listed(name: str) -> list[Any]:
        return json.loads(record[name]) if record.get(name, "").startswith("[") else []

    values, statuses = listed(f"{question}.responses"), listed(f"{question}.responses.status")
    flat = zip(listed(f"{question}.responses.users"), values, statuses or [None] * len(values), strict=False)
    nested = [
        (each.get("user_id"), each.get("value"), each.get("status"))
        for each in listed(f"responses.{question}")
    ]
    return (
        (cell_text(user), cell_text(value))
        for user, value, status in (*flat, *nested)
        if status in (None, "submitted")
    )
