"""Records that each list their responses, with who gave them: Argilla's exports, old and new, and files like them."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from annotator.files import names
from annotator.files.cells import cell_text
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.tools.tool_export import ToolExport

_WHO = ("userid", *names.CODER, "user", "username")
_BOOKKEEPING = {"status", "_server_id", "inserted_at", "updated_at", "suggestion", "suggestions", "vectors"}
# Where a question's values lie, beside the lists of their users and statuses.
_SIDE_BY_SIDE = ((".responses", ".responses.users", ".responses.status"), (".value", ".user_id", ".status"))

Response = tuple[int, str, str, str]
"""The record's place, the question, the coder and the answer."""


def convert(table: pd.DataFrame) -> ToolExport | None:
    sources: dict[tuple[str, ...], list[Response]] = {}
    for name in table:
        if _lists_responses(table[name]):
            sources[(name,)] = list(_listed(table[name], name.removeprefix("responses.")))
        for endings in _SIDE_BY_SIDE:
            question = name.removesuffix(endings[0])
            if question != name and question + endings[1] in table and table[name].str.startswith("[").any():
                own = tuple(question + ending for ending in endings)
                sources[own] = list(_side_by_side(table.reindex(columns=list(own), fill_value=""), question))
    if not sources:
        return None
    rows = [response for responses in sources.values() for response in responses]
    given = pd.DataFrame(rows, columns=["place", "variable", "coder", "label"])
    closed = {
        name for name, answers in given.groupby("variable") if vocabulary.is_categorical(answers["label"])
    }
    unanswered = pd.RangeIndex(len(table)).difference(given.loc[given["variable"].isin(closed), "place"])
    given = pd.concat([given[given["variable"].isin(closed)], pd.DataFrame({"place": unanswered})])
    given = given.fillna("").sort_values("place", kind="stable")

    read = {
        name for own, found in sources.items() if any(each[1] in closed for each in found) for name in own
    }
    others = [
        name
        for name in table
        if any(name in own for own in sources)
        or name.startswith("responses")
        or _BOOKKEEPING & {*name.split(".")}
    ]
    items = table.drop(columns=others)
    items = items.set_axis(columns.user_names(items.columns, ["variable", "coder", "label"]), axis=1)
    id = next((name for name in ("id", "external_id") if name in items and (items[name] != "").all()), None)
    text = "fields.text" if "fields.text" in items else columns.propose_text(items.drop(columns=id or []))
    codings = items.iloc[given.pop("place").astype(int)].assign(
        **{name: column.array for name, column in given.astype("str").items()}
    )
    return ToolExport(
        tool="Argilla, or a tool that lists each record's responses as it does",
        codings=codings,
        layout=Layout("long", ("label",), id, text, "coder", "variable"),
        items=items,
        item_id=id,
        item_texts=(text,) if text else (),
        left_out=tuple(name for name in others if name not in read),
    )


def _entries(cell: str) -> list[Any]:
    try:
        return json.loads(cell) if cell.startswith("[") else []
    except (ValueError, RecursionError):
        return []


def _lists_responses(column: pd.Series) -> bool:
    """Unlike a list of the users that a post mentions, a response has a user and an answer."""
    head = column.head(columns.SAMPLE_ROWS)
    first = next((entry for cell in head[head.str.startswith("[{")] for entry in _entries(cell)), None)
    return isinstance(first, dict) and bool(names.find(first, _WHO) and _answers(first, ""))


def _answers(response: dict[str, Any], question: str) -> dict[str, Any]:
    if isinstance(values := response.get("values"), dict):
        return {name: each.get("value") if isinstance(each, dict) else each for name, each in values.items()}
    if "value" in response:
        return {question: response["value"]}
    if not (names.find(response, names.CODER) or names.find(response, names.LABEL)):
        return {}
    about = (names.find(response, _WHO), "status")
    return {
        name: value
        for name, value in response.items()
        if name not in about and not headings.SITTING.search(name)
    }


def _listed(column: pd.Series, question: str) -> Iterator[Response]:
    for place, cell in enumerate(column):
        for response in _entries(cell):
            if isinstance(response, dict) and _was_submitted(response.get("status")):
                coder = cell_text(response.get(names.find(response, _WHO)))
                for name, value in _answers(response, question).items():
                    yield place, name, coder, cell_text(value)


def _side_by_side(lists: pd.DataFrame, question: str) -> Iterator[Response]:
    for place, cells in enumerate(lists.itertuples(index=False)):
        values, users, statuses = map(_entries, cells)
        for value, user, status in zip(values, users, statuses or [None] * len(values), strict=False):
            if _was_submitted(status):
                yield place, question, cell_text(user), cell_text(value)


def _was_submitted(status: Any) -> bool:
    return status not in ("draft", "discarded")
