"""Which items meet a lead's search and filters."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.coding import stuck_items
from annotator.common.errors import UserError
from annotator.core import codebook, codings, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.prediction_rows import PredictionTable
from annotator.model.training import predictions
from db import search
from db.search import Term

LONGEST_QUERY = 500
MOST_LISTED_VALUES = 500
STATUSES = {
    "": "All items",
    "uncoded": "Not coded yet",
    "labelled": "With a label",
    "disagreement": "Coders disagree",
    "tie": "Coders are tied",
    "sampled": "In the random sample",
    "stuck": "Nobody left to code it",
    "excluded": "Excluded",
}
_TERM = re.compile(r'(-?)(\^?)(?:["“„]([^"“”]+)["”“]|(\S+))')


@dataclass(frozen=True)
class Filters:
    """Empty fields let every item through."""

    query: str = ""
    status: str = ""
    column: str = ""
    values: tuple[str, ...] = ()
    label: str = ""
    coder: str = ""
    prediction: str = ""  # a category that the model predicts; the likeliest items come first


def terms_of(query: str) -> list[Term]:
    """Every word must occur. Quotes keep a phrase together, - rules out, and ^ means at the start."""
    if len(query) > LONGEST_QUERY:
        raise UserError(f"A search can have {LONGEST_QUERY} characters; shorten it.")
    return [
        Term(phrase or word, not minus, bool(start)) for minus, start, phrase, word in _TERM.findall(query)
    ]


def _searched(study: Study, query: str) -> pd.Index:
    def scan() -> pd.Index:
        return pd.Index(search.matching(study.db, terms_of(query), query), dtype=int)

    return study.cached("search", (items.items_fingerprint(study), query), scan)


@dataclass(frozen=True, eq=False)
class PredictedLabels:
    probabilities: pd.DataFrame  # by `item`
    chosen: np.ndarray
    chance: np.ndarray  # of what was chosen


def _with_status(study: Study, variable: Variable, status: str) -> pd.Index:
    found = labels.labels(study, variable)
    if status == "uncoded":
        return items.every(study).difference(found.index)
    chosen = {"labelled": found["label"].notna(), "tie": found["source"] == "tie"}
    return found.index[chosen.get(status, found["agreement"] != 1)]


def predicted(study: Study, variable: Variable, among: pd.Index | None = None) -> PredictedLabels | None:
    """The newest predictions for all items or these, less those of which the variable would not be asked."""
    book, found, shares = codebook.current(study), {}, {}
    for each in book.with_parents([variable]):
        if (latest := predictions.latest(study, each)) is None:
            return None
        found[each] = latest.probabilities if among is None else latest.probabilities.loc[among]
        shares[each] = latest.shares
    layout = PredictionTable(book, [variable], shares)
    table = layout.where_asked(variable, found).dropna()
    return PredictedLabels(table, *layout.predicted(variable, table))


def _predicted_as(study: Study, variable: Variable, name: str) -> pd.Index:
    if (found := predicted(study, variable)) is None:
        return pd.Index([], dtype=int)
    own = found.probabilities[name]
    return own[found.chosen[:, variable.names.index(name)]].sort_values(ascending=False, kind="stable").index


def matches(
    study: Study, variable: Variable | None, filters: Filters, order: list[int] | None = None
) -> pd.Index:
    """The items that pass, in order of import; with `order`, those of it that pass, in its order."""
    found = (
        pd.Index(list(items.exclusions(study)), dtype=int)
        if filters.status == "excluded"
        else items.corpus(study)
    )
    sieves = []
    if query := filters.query.strip():
        sieves.append(_searched(study, query))
    if filters.column and filters.values:
        values = items.column(study, filters.column)
        sieves.append(values.index[values.isin(filters.values)])
    if filters.status == "sampled":
        sieves.append(sample.members(study))
    elif filters.status == "stuck":
        sieves.append(pd.Index(stuck_items.find(study).items, dtype=int))
    elif variable and filters.status not in ("", "excluded"):
        sieves.append(_with_status(study, variable, filters.status))
    if variable and filters.label:
        known = labels.settled(study, variable)
        sieves.append(known.index[labels.indicators(variable, known)[:, variable.names.index(filters.label)]])
    if variable and filters.coder:
        rows = codings.latest_answers(study, variable, models=True)
        sieves.append(pd.Index(rows.loc[rows["coder"] == filters.coder, "item"]))
    if variable and filters.prediction:
        found, sieves = _predicted_as(study, variable, filters.prediction), [found, *sieves]
    if order is not None:
        found, sieves = pd.Index(order, dtype=int), [found, *sieves]
    for sieve in sieves:
        found = found[found.isin(sieve)]
    return found


def common_values(study: Study, column: str) -> list[str]:
    return sorted(items.column(study, column).value_counts().index[:MOST_LISTED_VALUES])
