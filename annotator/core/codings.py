"""Codings: one coder's answer on one variable of one item in one round."""

from typing import Any

import numpy as np
import pandas as pd

from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.imported_codings import add_codings as add_codings
from annotator.core.study import Study, cached_per_revision
from db import codings as stored
from db import sample
from db.codings import Span

MANY_VARIABLES = 10  # From here on, one scan for all variables is quicker than one for each.
_TYPES = {
    **dict.fromkeys(("item", "coder_id", "round", "version", "variable_id"), "int64"),
    **dict.fromkeys(("blind", "latest"), "bool"),
    **dict.fromkeys(("seconds", "confidence", "created"), "float64"),
}


@cached_per_revision
def _lookups(study: Study) -> dict[str, tuple[pd.Index, dict[str, Any]]]:
    """For the columns coder_id and round: the ids that they can hold, and the columns that follow from each."""
    people, every_round = coders.every(study), rounds.every(study)
    of_coders = {
        "coder": pd.array([coder.name for coder in people], dtype="str"),
        "role": pd.array([coder.role for coder in people], dtype="str"),
        "expert": np.array([coder.expert for coder in people], dtype=bool),
        "set_aside": np.array([coder.set_aside for coder in people], dtype=bool),
    }
    of_rounds = {
        "round_kind": pd.array([each.kind for each in every_round], dtype="str"),
        "round_counts": np.array([each.counts for each in every_round], dtype=bool),
    }
    return {
        "coder_id": (pd.Index([coder.id for coder in people], dtype=int), of_coders),
        "round": (pd.Index([each.id for each in every_round], dtype=int), of_rounds),
    }


@cached_per_revision
def _sampled_and_excluded(study: Study) -> tuple[np.ndarray, np.ndarray]:
    return np.array(sample.members(study.db), dtype=int), np.array(list(items.exclusions(study)), dtype=int)


def _columns(study: Study, rows: pd.DataFrame) -> dict[str, Any]:
    """The arrays of stored rows, with their coder's name and role, and their round's kind.

    A page may read forty variables, and building each frame once from arrays is several times as quick as
    adding its columns one by one.
    """
    columns = {
        str(name): column.to_numpy(dtype=_TYPES[name]) if name in _TYPES else pd.array(column, dtype="str")
        for name, column in rows.items()
    }
    for key, (ids, known) in _lookups(study).items():
        places = ids.get_indexer(columns[key])
        columns |= {name: values.take(places) for name, values in known.items()}
    return columns


def _labels(variable: Variable, values: Any, coded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each stored value's label, None unless `coded`, and whether it fails to fit the variable as it is now."""
    codes = np.full(len(values), -1)
    codes[coded], distinct = values[coded].factorize()
    labels = np.fromiter((*map(variable.label, distinct), None), dtype=object)
    return labels[codes], np.array([*(not variable.fits(value) for value in distinct), False])[codes]


def latest_answers(
    study: Study, variable: Variable, *, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """Each person's latest answer in every round, oldest first, whether it counts or not; machines' with `models`.

    Columns: item, coder, coder_id, role, expert, set_aside, round, round_kind, round_counts, state
    (coded, unsure, skipped or inapplicable), label (None unless coded), draw, sampled, excluded,
    blind, version, seconds, note, evidence, confidence. Here and below, `span` keeps to a range of
    items, and the result is then not cached.
    """
    return (_read_latest if span else _all_latest)(study, variable, models, span)


@cached_per_revision
def _ids_by_variable(study: Study) -> dict[int, str]:
    return stored.ids_by_variable(study.db)


def _read_latest(study: Study, variable: Variable, models: bool, span: Span | None) -> pd.DataFrame:
    many = not span and len(codebook.current(study).variables) >= MANY_VARIABLES
    among = _ids_by_variable(study).get(variable.id, "[]") if many else span
    columns = _columns(study, stored.standing(study.db, variable.id, models, among))
    label, misfit = _labels(variable, columns.pop("value"), np.asarray(columns["state"] == "coded"))
    # An answer that waited in a browser while the variable stopped being multi-label chose no single category.
    if misfit.any():
        label[misfit], columns["state"][misfit] = None, "unsure"
    # Coders answer every variable in a recoding, but it replaces the codings of its own variable alone.
    if others := rounds.recodings_of_others(study, variable.id):
        columns["round_kind"][np.isin(columns["round"], others)] = "main"
    sampled, excluded = (np.isin(columns["item"], members) for members in _sampled_and_excluded(study))
    own = {"label": pd.Series(label, dtype=object), "sampled": sampled, "excluded": excluded}
    return pd.DataFrame(columns | own, copy=False)


def _where(rows: pd.DataFrame, keep: pd.Series) -> pd.DataFrame:
    """`rows[keep]`, without a copy where all are kept."""
    return rows if keep.all() else rows[keep]


def answers(
    study: Study, variable: Variable, *, tests: bool = False, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """The rows of `latest_answers` that are part of the data, "unsure" and skips too: one a coder and item.

    Left out are practice, adjudication, rounds that do not count, coders set aside, excluded items
    and, unless asked for, test questions and `model` coders. Once an item has been recoded, people's
    codings from before that recoding give way.
    """
    return (_answers if span else _all_answers)(study, variable, tests, models, span)


def _answers(study: Study, variable: Variable, tests: bool, models: bool, span: Span | None) -> pd.DataFrame:
    rows = latest_answers(study, variable, models=models, span=span)
    keep = rows["round_counts"] & ~rows["set_aside"] & ~rows["excluded"]
    rows = _where(rows, keep & (tests | (rows["draw"] != "test")))
    recoding = rows["round_kind"] == "recoding"
    if recoding.any() and len(recoded := rows[recoding & rows["state"].isin(["coded", "inapplicable"])]):
        newest = recoded[recoded["round"] == recoded.groupby("item")["round"].transform("max")]
        since = newest.index.to_series().groupby(newest["item"]).min()
        rows = rows[(rows.index >= rows["item"].map(since).fillna(0)) | ~coders.is_person(rows["role"])]
    if not rows.duplicated(["item", "coder_id"]).any():
        return rows
    # Passing on an item does not take back the coder's coding from another round, unless in a recoding.
    passed = rows["state"].isin(["skipped", "unsure"]) & (rows["round_kind"] != "recoding")
    rows = pd.concat([rows[passed], rows[~passed]])
    return rows.drop_duplicates(["item", "coder_id"], keep="last").sort_index()


def codings(
    study: Study, variable: Variable, *, tests: bool = False, models: bool = False, span: Span | None = None
) -> pd.DataFrame:
    """The rows of `answers` that have a label. Agreement also needs `blind`."""
    return (_codings if span else _all_codings)(study, variable, tests, models, span)


def _codings(study: Study, variable: Variable, tests: bool, models: bool, span: Span | None) -> pd.DataFrame:
    rows = answers(study, variable, tests=tests, models=models, span=span)
    rows = _where(rows, rows["state"] == "coded").reset_index(drop=True)
    if not variable.multi:
        rows["label"] = rows["label"].astype(float if variable.kind == "number" else "str")
    return rows


_all_latest, _all_answers, _all_codings = (
    cached_per_revision(_read_latest),
    cached_per_revision(_answers),
    cached_per_revision(_codings),
)


def history(study: Study, item: int | None = None, *, span: Span | None = None) -> pd.DataFrame:
    """Every coding ever stored, of one item or all: as `latest_answers`, with `variable`, `created` and `latest`."""
    rows = stored.history(study.db, span if item is None else (item, item))
    columns = _columns(study, rows)
    values, coded = columns.pop("value"), np.asarray(columns["state"] == "coded")
    variables = {variable.id: variable for variable in codebook.current(study).variables}
    name, label = np.full(len(rows), "", dtype=object), np.full(len(rows), None, dtype=object)
    for id, own in rows.groupby("variable_id").indices.items():
        if id in variables:
            name[own], label[own] = variables[id].name, _labels(variables[id], values[own], coded[own])[0]
    own_columns = {"variable": pd.array(name, dtype="str"), "label": pd.Series(label, dtype=object)}
    return pd.DataFrame(columns | own_columns, copy=False)
