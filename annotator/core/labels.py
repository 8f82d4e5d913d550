"""Labels: each item's final answer, derived from its codings by the study's rule."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from annotator.core import cache, codebook, codings, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study, cached_per_revision
from learner.aggregation.dawid_skene import dawid_skene
from learner.aggregation.majority import winners

RULES = {
    "expert-first": "The experts' majority, or else the non-experts'",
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
    columns = {name: at for at, name in enumerate(variable.names)}
    patterns = np.zeros((len(distinct) + 1, len(columns)), dtype=bool)  # The last is for a missing label.
    for pattern, label in zip(patterns, distinct, strict=False):
        names = label if isinstance(label, tuple) else (label,)
        pattern[[columns[name] for name in names if name in columns]] = True
    return patterns[codes]


def from_indicators(variable: Variable, chosen: np.ndarray) -> np.ndarray:
    """The reverse of `indicators`."""
    names = np.array(variable.names, dtype=object)
    if not variable.multi:
        return names[chosen.argmax(axis=1)]
    return pd.Series([tuple(names[row]) for row in chosen], dtype=object).to_numpy()


def _plurality(items: pd.Series, votes: pd.Series) -> pd.Series:
    """Each item's commonest vote; None where several are equally common."""
    (item, numbers), (vote, distinct) = pd.factorize(items.to_numpy(), sort=True), pd.factorize(votes)
    pairs, counts = np.unique(item * len(distinct) + vote, return_counts=True)
    pair_item, pair_vote = np.divmod(pairs, len(distinct))
    most = np.zeros(len(numbers), dtype=int)
    np.maximum.at(most, pair_item, counts)
    top = counts == most[pair_item]
    winner = np.empty(len(numbers), dtype=object)
    winner[pair_item[top]] = distinct.to_numpy(dtype=object)[pair_vote[top]]
    winner[np.bincount(pair_item[top]) > 1] = None
    return pd.Series(winner, numbers, dtype=object)


def _support(variable: Variable, rows: pd.DataFrame, rule: str) -> pd.DataFrame:
    """Items by categories: the share of votes, or the posterior probability."""
    table = rows[["item", "coder", "label"]]
    if not variable.multi:
        return dawid_skene(table).reindex(columns=variable.names, fill_value=0.0)
    votes = pd.DataFrame(indicators(variable, rows["label"]), rows.index, variable.names)
    shares = votes.groupby(rows["item"]).mean()
    for name in shares.columns[votes.any()] if rule == "dawid-skene" else ():
        shares[name] = dawid_skene(table.assign(label=votes[name].astype(int)))[1]
    return shares


def _comparable(variable: Variable, labels: pd.Series) -> pd.Series:
    """Texts that differ only in case or spacing are one answer."""
    return labels.map(normalised_name, na_action="ignore") if variable.kind == "text" else labels


def _pooled(variable: Variable, rows: pd.DataFrame, rule: str) -> pd.Series:
    """Each item's label; None on a tie."""
    if variable.kind == "number":
        return rows.groupby("item")["label"].median().astype(object)
    if variable.kind == "text":
        votes = _comparable(variable, rows["label"])
        spelling = {normalised_name(text): text for text in rows["label"].value_counts().index[::-1]}
        winner = _plurality(rows["item"], votes)
        return pd.Series([spelling.get(text) for text in winner], winner.index, dtype=object)
    if not variable.multi and rule != "dawid-skene":
        return _plurality(rows["item"], rows["label"])
    support = _support(variable, rows, rule)
    won = winners(support.to_numpy(), variable.multi)
    label = np.where((won % 1).any(axis=1), np.array(None), from_indicators(variable, won == 1))
    return pd.Series(label, support.index, dtype=object)


def _by_rule(variable: Variable, rows: pd.DataFrame, rule: str) -> pd.DataFrame:
    if rows.empty:
        return pd.DataFrame({"label": [], "source": []}, index=pd.Index([], dtype=int), dtype=object)
    source: str | pd.Series = {"number": "median", "text": "majority"}.get(variable.kind, rule)
    if rule == "expert-first":
        by_expert = rows["expert"].groupby(rows["item"].to_numpy()).max()
        if not rows["expert"].all():
            rows = rows[rows["expert"].to_numpy() == by_expert[rows["item"]].to_numpy()]
        source = pd.Series(np.where(by_expert, "experts", "crowd"), by_expert.index)
    found = _pooled(variable, rows, rule).to_frame("label").assign(source=source)
    return found.assign(source=found["source"].mask(found["label"].isna(), "tie"))


def _from_one_level_down(study: Study, view: Variable) -> pd.DataFrame:
    """The labels of the next deeper level, as the broader categories that they fall under."""
    deeper = labels(study, view.at_depth(view.depth + 1)).dropna(subset="label")
    codes, distinct = pd.factorize(deeper["label"])
    broader = pd.Series([view.label(view.value(label)) for label in distinct], dtype=object).to_numpy()
    return deeper[["source"]].assign(label=pd.Series(broader[codes], deeper.index, dtype=object))


@cached_per_revision
def labels(study: Study, variable: Variable) -> pd.DataFrame:
    """A row for each item that a person has coded or a lead has decided, indexed by `item`.

    Columns: label (None on a tie); source (lead, experts, crowd, majority, dawid-skene, median or tie);
    codings (how many people coded it); agreement (the share of them who gave the label). A variable
    that depends on another has rows only where that one's label calls for it.

    A number's label is the median. In a tree, an item's labels at all depths lie on one branch: a depth
    has a vote of its own only where the deeper one is tied.
    """
    rows = codings.codings(study, variable)
    found = _by_rule(variable, rows, study.load(LabelRule).rule)
    if variable.full is variable:
        firm = pd.DataFrame({"label": decisions(study, variable), "source": "lead"}, dtype=object)
    else:
        firm = _from_one_level_down(study, variable)
    if len(firm):
        found = pd.concat([found[~found.index.isin(firm.index)], firm])
    if (called := called_for(study, variable)) is not None:
        found = found[found.index.isin(called.index[called])]
    found = found.sort_index().rename_axis("item")
    # Numbers stand for the answers, as a million codings would take much memory as strings.
    given, distinct = pd.factorize(_comparable(variable, rows["label"]))
    number_of = {label: number for number, label in enumerate(distinct)}
    final = pd.Series(
        [number_of.get(label, -1) for label in _comparable(variable, found["label"])], found.index
    )
    same = given == final.reindex(rows["item"]).to_numpy()
    votes = pd.Series(same, dtype=float).groupby(rows["item"])
    return found.assign(
        codings=votes.size().reindex(found.index, fill_value=0),
        agreement=votes.mean().reindex(found.index).where(found["label"].notna()),
    )


def decisions(study: Study, variable: Variable) -> pd.Series:
    """The label that a lead last decided in adjudication, by `item`, unless it was recoded since."""
    rows = codings.latest_answers(study, variable)
    if not (rows["round_kind"] == "adjudication").any():
        return pd.Series([], pd.Index([], dtype=int, name="item"), dtype=object, name="label")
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
    above = settled(study, condition.parent)
    called = pd.Series(condition.met(indicators(condition.parent, above)), above.index)
    return pd.concat([called, pd.Series(False, ruled_out(study, condition.parent), dtype=bool)])


def ruled_out(study: Study, variable: Variable) -> pd.Index:
    """The items whose label on an earlier variable means that they need none on this one."""
    called = called_for(study, variable)
    return pd.Index([], dtype=int) if called is None else called.index[~called]


def labelled_variables(study: Study) -> list[Variable]:
    """The asked variables that have categories and at least one label."""
    return [variable for variable in codebook.current(study).categorical if len(settled(study, variable))]


@cached_per_revision
def labels_fingerprint(study: Study, variable: Variable) -> str:
    """Differs whenever the labels do, or their weights in the sample: it tells when a result is out of date."""
    known = settled(study, variable)
    codes, distinct = pd.factorize(known)
    arrays = (known.index, codes, sample.weights(study, known.index))
    return cache.fingerprint(
        variable.names, list(distinct), *(np.asarray(array).tobytes() for array in arrays)
    )
