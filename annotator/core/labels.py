"""Labels: each item's final answer, derived from its codings by the study's rule."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from annotator.core import cache, codebook, codings, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from learner.aggregation.dawid_skene import dawid_skene
from learner.aggregation.majority import majority, winners

RULES = {
    "expert-first": "The experts' majority, else the crowd's",
    "majority": "The majority of all coders",
    "dawid-skene": "Dawid-Skene, which weighs coders by their estimated accuracy",
}


@dataclass(frozen=True)
class LabelRule:
    KEY: ClassVar[str] = "label_rule"
    rule: str = "expert-first"


def indicators(variable: Variable, labels: pd.Series) -> np.ndarray:
    """Labels as a boolean array with a column for each of `variable.names`."""
    codes, distinct = pd.factorize(labels)
    chosen = [label if isinstance(label, tuple) else (label,) for label in distinct]
    patterns = [[name in names for name in variable.names] for names in (*chosen, ())]
    return np.array(patterns, dtype=bool)[codes]


def from_indicators(variable: Variable, chosen: np.ndarray) -> np.ndarray:
    """The reverse of `indicators`."""
    names = np.array(variable.names, dtype=object)
    if not variable.multi:
        return names[chosen.argmax(axis=1)]
    return pd.Series([tuple(names[row]) for row in chosen], dtype=object).to_numpy()


def _support(variable: Variable, rows: pd.DataFrame, rule: str) -> pd.DataFrame:
    """Items by categories: the share of votes, or the posterior probability."""
    pool = dawid_skene if rule == "dawid-skene" else majority
    table = rows[["item", "coder", "label"]]
    if not variable.multi:
        return pool(table).reindex(columns=variable.names, fill_value=0.0)
    votes = indicators(variable, rows["label"]).astype(int)
    return pd.DataFrame(
        {
            name: pool(table.assign(label=votes[:, column])).reindex(columns=[1], fill_value=0.0)[1]
            for column, name in enumerate(variable.names)
        }
    )


def _by_rule(variable: Variable, rows: pd.DataFrame, rule: str) -> pd.DataFrame:
    if rows.empty:
        return pd.DataFrame({"label": [], "source": []}, index=pd.Index([], dtype=int), dtype=object)
    source: str | pd.Series = rule
    if rule == "expert-first":
        rows = rows[rows["expert"] == rows.groupby("item")["expert"].transform("max")]
        source = rows.groupby("item")["expert"].max().map({True: "experts", False: "crowd"})
    support = _support(variable, rows, rule)
    won = winners(support.to_numpy(), variable.multi)
    tied = (won % 1).any(axis=1)
    label = np.where(tied, np.array(None), from_indicators(variable, won == 1))
    found = pd.DataFrame({"label": label}, index=support.index, dtype=object).assign(source=source)
    return found.assign(source=found["source"].mask(tied, "tie"))


@cached_per_revision
def labels(study: Study, variable: Variable) -> pd.DataFrame:
    """A row for each item that a person has coded or a lead has decided, indexed by `item`.

    Columns: label (None on a tie); source (lead, experts, crowd, majority, dawid-skene or tie);
    codings (how many people coded it); agreement (the share of them who gave the label). A variable
    that depends on another has rows only where that one's label calls for it.
    """
    rows = codings.codings(study, variable)
    found = _by_rule(variable, rows, study.load(LabelRule).rule)
    if len(decided := decisions(study, variable)):
        leads = pd.DataFrame({"label": decided, "source": "lead"}, dtype=object)
        found = pd.concat([found[~found.index.isin(decided.index)], leads])
    if (called := called_for(study, variable)) is not None:
        found = found[found.index.isin(called.index[called])]
    found = found.sort_index().rename_axis("item")
    same = rows["label"].to_numpy(dtype=object) == found["label"].reindex(rows["item"]).to_numpy(dtype=object)
    votes = pd.Series(same, dtype=float).groupby(rows["item"])
    return found.assign(
        codings=votes.size().reindex(found.index, fill_value=0),
        agreement=votes.mean().reindex(found.index).where(found["label"].notna()),
    )


def decisions(study: Study, variable: Variable) -> pd.Series:
    """The label that a lead last decided in adjudication, by `item`, unless it was recoded since."""
    rows = codings.latest_answers(study, variable)
    later = (rows["round_kind"] == "adjudication") | (
        (rows["round_kind"] == "recoding") & rows["round_counts"]
    )
    rows = rows[later & (rows["state"] == "coded") & ~rows["excluded"] & ~rows["set_aside"]]
    rows = rows[rows["draw"] != "test"].drop_duplicates("item", keep="last")
    return rows[rows["round_kind"] == "adjudication"].set_index("item")["label"]


def settled(study: Study, variable: Variable) -> pd.Series:
    """The label of each item that has one, by `item`."""
    return labels(study, variable)["label"].dropna()


def called_for(study: Study, variable: Variable) -> pd.Series | None:
    """By `item`, whether the labels of earlier variables call for this one; None if it is always asked.

    An item is missing while the labels that would decide it are.
    """
    if not (condition := codebook.current(study).condition(variable)):
        return None
    parent, categories = condition
    above = settled(study, parent)
    wanted = [parent.standing.index(category) for category in categories]
    called = pd.Series(indicators(parent, above)[:, wanted].any(axis=1), above.index)
    return pd.concat([called, pd.Series(False, ruled_out(study, parent), dtype=bool)])


def ruled_out(study: Study, variable: Variable) -> pd.Index:
    """The items whose label on an earlier variable means that they need none on this one."""
    called = called_for(study, variable)
    return pd.Index([], dtype=int) if called is None else called.index[~called]


def labelled_variables(study: Study) -> list[Variable]:
    return [variable for variable in codebook.current(study).asked if len(settled(study, variable))]


@cached_per_revision
def labels_fingerprint(study: Study, variable: Variable) -> str:
    """Differs whenever the labels do, or their weights in the sample: it tells when a result is out of date."""
    known = settled(study, variable)
    arrays = (known.index, indicators(variable, known), sample.weights(study, known.index))
    return cache.fingerprint(variable.names, *(np.asarray(array).tobytes() for array in arrays))
