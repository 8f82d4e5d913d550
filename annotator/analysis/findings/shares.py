"""Each category's share of the corpus and of its groups, as tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import WHOLE, Grouping, grouped
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from learner.estimates import shares as estimators
from learner.estimates.conditional import where_applicable
from learner.estimates.difference import difference
from learner.estimates.groups import Groups
from learner.estimates.shares import Shares

CORRECTED, COUNTED, LABELS_ONLY = "corrected", "classify-and-count", "labels-only"
METHODS = {
    CORRECTED: "The classifier's predictions, corrected by its errors on the random sample. Report this one.",
    COUNTED: "The share of the predictions as they are. It has the classifier's errors, and its interval ignores them.",
    LABELS_ONLY: "The share in the random sample, without the classifier. It is unbiased but usually less precise.",
}
NO_SAMPLE = "no random sample"
PARENT_ONLY = "without the narrower codes under it"


@dataclass(frozen=True)
class ItemCounts:
    """How many items there are of each kind."""

    items: int
    coded: int  # with a label, however they were drawn
    sampled: int
    open: int  # sampled, without a label or not yet reached
    unreached: int  # imported after the last draw, without a label

    @property
    def labels(self) -> int:
        return self.sampled - self.open


def _kinds(known: VariableEvidence) -> np.ndarray:
    """Items x the fields of `ItemCounts`."""
    e = known.evidence
    open, unreached = e.sampled & ~e.answered, (e.inclusion == 0) & ~e.labelled
    return np.c_[np.ones_like(open), e.labelled, e.sampled, open, unreached]


def item_counts(known: VariableEvidence) -> ItemCounts:
    return ItemCounts(*_kinds(known).sum(axis=0).tolist())


@cached_per_revision
def shares(
    study: Study, known: VariableEvidence, grouping: Grouping = WHOLE, applicable: bool = False
) -> pd.DataFrame:
    """A row for each method, group and category. `applicable` counts only the items that the variable applies to.

    Columns: variable, category, group, method, share; low, high (the 95% interval, whatever open and
    unreached items turn out to be); inner_low, inner_high (if they are like the labelled sample);
    items, labels (of the random sample), open, unreached; extra_codings (what the model was worth);
    note (why a share is undefined, or what it describes); and for a code tree, depth.
    """
    cut, names = grouped(study, grouping), known.variable.names
    counts = pd.DataFrame(
        cut.groups.sums(_kinds(known)).astype(int), columns=list(ItemCounts.__annotations__)
    )
    counts["labels"] = counts["sampled"] - counts["open"]
    group = np.repeat(np.arange(len(cut.names)), len(names))
    tables = []
    for method in METHODS:
        found = _estimate(known, cut.groups, method, applicable)
        worth = np.full(len(group), np.nan)
        if method == CORRECTED and known.predicted is not None and not (applicable and known.applicable):
            worth = estimators.extra_codings(known.evidence, cut.groups).ravel().round()
        columns = {
            "variable": known.variable.name,
            "category": np.tile(np.array(names, dtype=object), len(cut.names)),
            "group": np.array(cut.names, dtype=object)[group],
            "method": method,
            **{name: table.ravel() for name, table in vars(found).items()},
            **{name: counts[name].to_numpy()[group] for name in ("items", "labels", "open", "unreached")},
            "extra_codings": pd.array(worth, dtype="Int64"),
            "note": _with_parents_noted(_notes(known, counts, method)[group], known, len(cut.names)),
        }
        tables.append(pd.DataFrame(columns))
    return _with_depth(known, pd.concat(tables, ignore_index=True))


def _with_parents_noted(notes: np.ndarray, known: VariableEvidence, groups: int) -> np.ndarray:
    parent = np.tile(np.isin(known.variable.names, parents(known.variable)), groups)
    return (
        np.where(parent, np.char.lstrip(np.char.add(notes, f"; {PARENT_ONLY}"), "; "), notes)
        if parent.any()
        else notes
    )


def parents(variable: Variable) -> list[str]:
    """The codes that have narrower ones at this depth. Their own shares leave those out."""
    return [category.name for category in variable.standing if variable.children(category)]


def shown_categories(known: VariableEvidence) -> list[str]:
    """All but the `parents` that no label stops at, whose share of 0 would be misread."""
    used, above = known.evidence.labels.sum(axis=0), set(parents(known.variable))
    return [name for name, own in zip(known.variable.names, used, strict=True) if own or name not in above]


def without_unused_parents(rows: pd.DataFrame, known: VariableEvidence) -> pd.DataFrame:
    return rows[~rows["category"].isin(set(known.variable.names).difference(shown_categories(known)))]


def _with_depth(known: VariableEvidence, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(depth=known.variable.depth) if known.variable.full.depth > 1 else rows


def usual_category(study: Study, known: VariableEvidence) -> str:
    """The category of interest; of many categories with none named as such, the commonest."""
    variable = known.variable
    shown = shown_categories(known)
    if (variable.of_interest or len(variable.names) <= 2) and variable.category_of_interest.name in shown:
        return variable.category_of_interest.name
    rows = shares(study, known, WHOLE, False)[: len(variable.names)]
    return str(rows.set_index("category").loc[shown, "share"].fillna(0).idxmax())


def with_corpus(
    study: Study, known: VariableEvidence, grouping: Grouping, applicable: bool = False
) -> pd.DataFrame:
    """`shares` of the corpus, then of its groups."""
    tables = [shares(study, known, each, applicable) for each in dict.fromkeys([WHOLE, grouping])]
    return pd.concat(tables, ignore_index=True)


def differences(
    study: Study,
    known: VariableEvidence,
    grouping: Grouping,
    first: str,
    second: str,
    applicable: bool = False,
) -> pd.DataFrame:
    """The first group's corrected shares minus the second's, a row a category.

    Columns: variable, category, first, second, difference, low, high, note.
    """
    cut = grouped(study, grouping)
    gap, low, high = difference(_estimate(known, cut.groups, CORRECTED, applicable), *cut.pair(first, second))
    note = np.where(np.isnan(gap), "a group has no labelled item of the random sample", "")
    about = {
        "variable": known.variable.name,
        "category": known.variable.names,
        "first": first,
        "second": second,
    }
    return _with_depth(
        known, pd.DataFrame(about | {"difference": gap, "low": low, "high": high, "note": note})
    )


def _estimate(known: VariableEvidence, groups: Groups, method: str, applicable: bool) -> Shares:
    evidence, among = known.evidence, known.applicable if applicable else None
    blank = np.full((groups.count, len(known.variable.names)), np.nan)
    if method == COUNTED and known.predicted is not None:
        rows = (
            np.ones(len(known.items), dtype=bool)
            if among is None or among.predicted is None
            else among.predicted
        )
        return estimators.classify_and_count(known.predicted[rows], groups[rows])
    if method != COUNTED and (evidence.sampled.any() or evidence.labelled.all()):
        estimator = estimators.corrected if method == CORRECTED else estimators.labels_only
        if among is None:
            return estimator(evidence, groups)
        if method == CORRECTED:
            return where_applicable(estimator, evidence, among.labelled, among.chance, groups)
        return where_applicable(estimator, evidence.without_model(), among.labelled, 0 * among.chance, groups)
    rows = among.labelled if among else evidence.labelled
    coded = groups[rows].means(evidence.labels[rows])
    return Shares(coded if method == LABELS_ONLY else blank, blank, blank, blank, blank)


def _notes(known: VariableEvidence, counts: pd.DataFrame, method: str) -> np.ndarray:
    whole, unsampled = counts["coded"] == counts["items"], not known.evidence.sampled.any()
    if method == COUNTED:
        cases = {"no model": known.predicted is None}
    elif unsampled and method == CORRECTED and not known.evidence.labelled.all():
        cases = {NO_SAMPLE: True}
    else:
        cases = {
            "every item is coded": whole,
            "no item is coded": unsampled & (counts["coded"] == 0),
            f"{NO_SAMPLE}: describes the coded items alone": unsampled,
            "no sampled item": counts["sampled"] == 0,
            "no sampled item has a label yet": counts["labels"] == 0,
            "widened for items without a label": counts["open"] + counts["unreached"] > 0,
            "no model: rests on the labels alone": method == CORRECTED and known.predicted is None,
        }
    return np.select([np.broadcast_to(case, len(counts)) for case in cases.values()], list(cases), "")
