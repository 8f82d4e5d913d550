"""The exports of single answers: long, wide, their evidence and the whole history. Each comes in pieces."""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from annotator.core import coders, codings, evidence, items, rounds
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files import names
from annotator.files.cells import cell_text
from annotator.transfer.exporting.joining import label_column, with_user_columns
from db import coding_imports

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
CODINGS_A_PIECE = 50_000
CELLS_A_PIECE = 20_000_000

Aliases = Mapping[str, str] | None
Span = tuple[int, int]


def long_rows(study: Study, variables: Sequence[Variable], aliases: Aliases = None) -> Iterator[pd.DataFrame]:
    """The codings that count, by item, variable and coder, with their items' texts and columns."""
    further, depth = _further_columns(study, variables), max(variable.depth for variable in variables)
    for span in _spans(study):
        rows = _counting(study, variables, aliases, span)
        described = items.table(study, rows["item"].unique()).loc[rows["item"]]
        ours = rows[[*LONG, *further]].assign(
            **_scale(rows, variables),
            **{f"label_depth_{level}": _at_depth(rows, variables, level) for level in range(1, depth)},
            text=described["text"].array,
        )
        ours.insert(0, "item_id", described["id"].array)
        yield with_user_columns(ours, described)


def wide_rows(study: Study, variables: Sequence[Variable], aliases: Aliases = None) -> Iterator[pd.DataFrame]:
    """A row for each item and variable, and a column for each coder, headed as in "Anna (expert)".

    A cell cannot say that it answered a test question or was not blind, so those codings are left out.
    """
    parts = []
    for span in _spans(study):
        rows = _counting(study, variables, None, span)
        parts.append(
            rows.loc[(rows["draw"] != "test") & (rows["blind"] == 1), ["item", "order", "coder_id", "label"]]
        )
    answers = pd.concat(parts, ignore_index=True)
    ids, place = np.unique(answers["coder_id"], return_inverse=True)
    people = {
        coder.id: f"{aliases[coder.name] if aliases else coder.name} ({coder.role})"
        for coder in coders.every(study)
    }
    # Each cell is held as a small number, since a grid of thousands of coders is nearly empty.
    kind = answers["label"].dtype if isinstance(answers["label"].dtype, pd.CategoricalDtype) else None
    codes, labels = (
        (answers["label"].cat.codes.to_numpy(), kind.categories) if kind else pd.factorize(answers["label"])
    )
    if kind is None and answers["label"].dtype == "str":
        kind = pd.CategoricalDtype(labels)
    row = answers.groupby(["item", "order"], sort=False).ngroup().to_numpy()
    lines = answers[["item", "order"]].drop_duplicates()
    step = int(np.clip(CELLS_A_PIECE // (1 if kind else 8) // max(len(ids), 1), 1, 20_000))
    for start in range(0, max(len(lines), 1), step):
        part, cells = lines.iloc[start : start + step], slice(*row.searchsorted([start, start + step]))
        grid = np.full((len(ids), len(part)), -1, dtype=np.min_scalar_type(-len(labels) - 2))
        grid[place[cells], row[cells] - start] = codes[cells]
        described = items.table(study, part["item"].unique()).loc[part["item"]]
        named = pd.DataFrame(
            [(variables[order].name, variables[order].kind) for order in part["order"]],
            columns=["variable", "kind"],
            dtype="str",
        )
        ours = {
            "item_id": described["id"].array,
            "text": described["text"].array,
            **named,
            **_scale(named, variables),
        }
        heads = names.distinct((people[id] for id in ids), ours)
        columns = (
            pd.Categorical.from_codes(each, dtype=kind, validate=False)
            if kind
            else labels.array.take(each, allow_fill=True)
            for each in grid
        )
        yield pd.DataFrame(ours | dict(zip(heads, columns, strict=True)), copy=False)


def evidence_rows(
    study: Study, variables: Sequence[Variable], aliases: Aliases = None
) -> Iterator[pd.DataFrame]:
    """A row for each passage that a counting coding rests on."""
    for span in _spans(study):
        rows = _counting(study, variables, aliases, span)
        rows = rows[rows["evidence"] != ""]
        described = items.table(study, rows["item"].unique()).loc[rows["item"]]
        found = [evidence.passages(*pair) for pair in zip(rows["evidence"], described["text"], strict=True)]
        ours = rows[["coder", "role", "variable", "label"]].assign(item_id=described["id"].array)
        ours = ours.iloc[np.repeat(np.arange(len(ours)), [len(each) for each in found]), [4, 0, 1, 2, 3]]
        passages = pd.DataFrame(
            [passage for each in found for passage in each], columns=["start", "end", "passage"]
        )
        yield pd.concat(
            [ours.reset_index(drop=True), passages.astype({"start": int, "end": int, "passage": "str"})],
            axis=1,
        )


def history_rows(
    study: Study, variables: Sequence[Variable], aliases: Aliases = None
) -> Iterator[pd.DataFrame]:
    """Every answer ever stored: changed, undone, unsure, practice and adjudication too. A piece is in order of time."""
    further = _further_columns(study, variables)
    for span in _spans(study):
        rows = codings.history(study, span=span)
        rows = _readable(
            study, rows[rows["variable"].isin([variable.name for variable in variables])], variables, aliases
        )
        time = pd.to_datetime(rows["created"], unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ").astype("str")
        ours = rows.assign(time=time, latest=rows["latest"].astype(int))[[*HISTORY, *further]]
        ours.insert(
            0, "item_id", rows["item"].map(items.table(study, rows["item"].unique())["id"]).astype("str")
        )
        yield ours


def _spans(study: Study) -> list[Span]:
    return coding_imports.item_spans(study.db, CODINGS_A_PIECE)


def _further_columns(study: Study, variables: Sequence[Variable]) -> list[str]:
    """Those that only some studies have."""
    with_evidence = any(variable.evidence for variable in variables) or coding_imports.any_with(
        study.db, "evidence"
    )
    return ["confidence"] * coding_imports.any_with(study.db, "confidence") + ["evidence"] * with_evidence


def _scale(rows: pd.DataFrame, variables: Sequence[Variable]) -> dict[str, pd.Series]:
    """Each ordinal variable's categories in order, so that the scale survives in any format."""
    scales = {
        each.name: json.dumps(each.names, ensure_ascii=False) for each in variables if each.kind == "ordinal"
    }
    return {"scale": rows["variable"].map(scales).fillna("").astype("str")} if scales else {}


def _at_depth(rows: pd.DataFrame, variables: Sequence[Variable], depth: int) -> pd.Series:
    """Each code of a tree as its ancestor at this depth."""
    views = {variable.name: variable.at_depth(depth) for variable in variables if variable.depth > 1}
    pairs = list(zip(rows["variable"].tolist(), rows["full_label"].tolist(), strict=True))
    rolled = {
        (name, label): cell_text(views[name].label(views[name].full.value(label)))
        for name, label in set(pairs)
        if name in views
    }
    return pd.Series([rolled.get(pair, "") for pair in pairs], rows.index, "str")


def _counting(study: Study, variables: Sequence[Variable], aliases: Aliases, span: Span) -> pd.DataFrame:
    parts = [
        codings.codings(study, variable, tests=True, models=True, span=span).assign(
            variable=variable.name, kind=variable.kind, order=order
        )
        for order, variable in enumerate(variables)
    ]
    rows = pd.concat(parts).sort_values(["item", "order", "coder_id"], ignore_index=True)
    return _readable(study, rows.astype({"sampled": int}), variables, aliases)


def _readable(
    study: Study, rows: pd.DataFrame, variables: Sequence[Variable], aliases: Aliases
) -> pd.DataFrame:
    """Under aliases people's notes go too, since they sign them and name each other. A machine's reasons stay."""
    rows = rows.assign(
        full_label=rows["label"],
        label=label_column(rows["label"], variables),
        round=rows["round"].map({each.id: each.name for each in rounds.every(study)}).astype("str"),
        blind=rows["blind"].astype(int),
    )
    if aliases is None:
        return rows
    return rows.assign(
        coder=rows["coder"].map(aliases).astype("str"),
        note=rows["note"].mask(coders.is_person(rows["role"]), ""),
    )
