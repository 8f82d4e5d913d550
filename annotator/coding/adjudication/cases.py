"""The lists of items that a lead may have to decide, and the answers to show beside each."""

import numpy as np
import pandas as pd

from annotator.core import codings, labels, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import predictions
from learner.evaluation.metrics import decide

LISTS = {
    "open": "Without a label",
    "disagreements": "Disagreements",
    "unsure": "Unsure",
    "notes": "Notes",
    "doubted": "Doubted by the model",
    "decided": "Decided",
}
MOST_DOUBTED = 50
HEADER = ["Coder", "Role", "Answer", "Note"]


@cached_per_revision
def _from_codings(study: Study, variable: Variable) -> dict[str, pd.Index]:
    rows = codings.answers(study, variable)
    found = labels.labels(study, variable)
    decided = found.index[found["source"] == "lead"]
    sampled, ruled_out = sample.members(study), labels.ruled_out(study, variable)

    def undecided(items: pd.Series | pd.Index) -> pd.Index:
        """Sampled items first, because the findings wait for them."""
        left = pd.Index(items).unique().difference(decided).difference(ruled_out)
        return left[np.argsort(~left.isin(sampled), kind="stable")]

    passed = pd.Index(rows.loc[rows["state"].isin(["unsure", "skipped"]), "item"])
    if (called := labels.called_for(study, variable)) is not None:
        # The earlier variable's label may call for a question that none of the item's coders was asked.
        passed = passed.append(called.index[called])
    passed = passed.difference(found.index)
    return {
        "open": undecided(found.index[found["source"] == "tie"].append(passed)),
        "disagreements": undecided(found.index[~(found["agreement"] == 1)]),
        "unsure": undecided(rows.loc[rows["state"] == "unsure", "item"]),
        "notes": undecided(rows.loc[rows["note"] != "", "item"]),
        "decided": decided,
    }


def doubted_labels(study: Study, variable: Variable) -> pd.DataFrame:
    """Labels that the cross-fitted model finds less likely than another, the least likely first.

    Indexed by `item`. Columns: label, probability (the model's, of that label), prediction. The random
    sample is left out: correcting just the labels that the model disputes there would flatter its score.
    """
    found = labels.labels(study, variable).drop(sample.members(study), errors="ignore")
    known = found.loc[found["label"].notna() & (found["source"] != "lead"), "label"]
    latest = predictions.latest(study, variable)
    if latest is None:
        return pd.DataFrame({"label": [], "probability": [], "prediction": []})
    chances = latest.probabilities.loc[known.index].to_numpy()
    given, predicted = labels.indicators(variable, known), decide(chances, variable.multi, latest.shares)
    if variable.multi:
        support, doubted = np.where(given, chances, 1 - chances).min(axis=1), (predicted != given).any(axis=1)
    else:
        support, doubted = chances[given], chances[given] < chances[predicted]
    differing = np.flatnonzero(doubted)
    rows = differing[np.argsort(support[differing], kind="stable")[:MOST_DOUBTED]]
    return pd.DataFrame(
        {
            "label": known.iloc[rows].map(label_text),
            "probability": support[rows],
            "prediction": [label_text(label) for label in labels.from_indicators(variable, predicted[rows])],
        }
    )


def cases(study: Study, variable: Variable) -> dict[str, pd.Index]:
    """The items of each of LISTS, in the order to go through them."""
    return _from_codings(study, variable) | {"doubted": doubted_labels(study, variable).index}


def answer_tables(
    study: Study, variable: Variable, kind: str, items: list[int]
) -> dict[int, list[list[str]]]:
    """For each item a small table: a header, everyone's answer, and the label as it stands."""
    tables = {int(item): [HEADER] for item in items}
    rows = codings.answers(study, variable)
    for row in (
        rows[rows["item"].isin(items)].sort_values("expert", ascending=False, kind="stable").itertuples()
    ):
        answer = _said(row.label) if row.state == "coded" else f"({row.state})"
        tables[row.item].append([row.coder, row.role, answer, row.note])
    found = labels.labels(study, variable)
    for row in found[found.index.isin(items)].itertuples():
        tables[row.Index].append(["Label now", "", "(tie)" if row.source == "tie" else _said(row.label), ""])
    if kind == "doubted":
        for row in (
            doubted_labels(study, variable).loc[lambda doubted: doubted.index.isin(items)].itertuples()
        ):
            chance = f"It gives the label a probability of {row.probability:.2f}."
            tables[row.Index].append(["Model's prediction", "model", row.prediction, chance])
    return tables


def _said(label: str | tuple[str, ...]) -> str:
    return label_text(label) or "(none apply)"
