"""Sentences about shares that the pages, the commands and the report have in common."""

from collections.abc import Sequence

import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import WHOLE, Grouping
from annotator.analysis.findings.shares import CORRECTED, COUNTED, PARENT_ONLY, item_counts, parents, shares
from annotator.common.plurals import counted
from annotator.core import labels, machines
from annotator.core.codebook import Variable
from annotator.core.study import Study
from learner.estimates.shares import FEW_LABELS

NO_SAMPLE = (
    "There is no random sample, so the shares of the corpus cannot be estimated. The coded items are not known "
    "to be random, and their shares describe only themselves."
)


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0:.1f}".replace("-", "−")


def population(known: VariableEvidence, applicable: bool) -> str:
    return f"the items that {known.variable.name} applies to" if applicable else "the corpus"


def headline(study: Study, known: VariableEvidence, category: str, applicable: bool = False) -> str:
    """One category's corrected share of the corpus; empty if there is none."""
    row = shares(study, known, WHOLE, applicable).iloc[known.column(category)]
    of = population(known, True) if applicable else f"the {counted(len(known.items), 'item')}"
    alone = f", {PARENT_ONLY}" * (category in parents(known.variable))
    category = f"“{category}”" + f" on {known.variable.name}" * (not applicable) + alone
    if pd.isna(row["share"]):
        return ""
    if row["low"] == row["high"]:
        return f"{percent(row['share'])} of {of} are {category}."
    least = " It cannot be lower, since that many are labelled so already." * bool(
        0 < row["low"] == row["share"]
    )
    return (
        f"About {percent(row['share'])} of {of} are {category} "
        f"(95% interval: {percent(row['low'])} to {percent(row['high'])}).{least * (not applicable)}"
    )


def by_group(rows: pd.DataFrame, grouping: Grouping) -> str:
    """The range of one category's shares, by the first method in these rows of `shares`."""
    rows = rows[rows["method"] == rows["method"].iloc[0]].dropna(subset="share")
    if len(rows) < 2:
        return ""
    least, most = (rows.loc[place] for place in (rows["share"].idxmin(), rows["share"].idxmax()))
    thin = int(
        ((rows["labels"] < FEW_LABELS) & (rows["low"] < rows["high"]) & (rows["method"] != COUNTED)).sum()
    )
    return (
        f"By {grouping}, the share of “{most['category']}” is lowest in {least['group']} ({percent(least['share'])}) "
        f"and highest in {most['group']} ({percent(most['share'])})."
    ) + (
        f" With under {FEW_LABELS} labels in {thin:,} of the {len(rows):,} groups, much of that may be chance."
    ) * bool(thin)


def level(variable: Variable) -> str:
    """A variable's name, and for a tree the depth at which it is seen."""
    if variable.full.depth == 1:
        return variable.name
    return f"{variable.name} ({'full codes' if variable.full is variable else f'depth {variable.depth}'})"


def difference(row: pd.Series) -> str:
    """One row of `differences`."""
    if pd.isna(row["difference"]):
        return "One of the two groups has no labelled item in the random sample, so they cannot be compared."
    clear = row["low"] > 0 or row["high"] < 0
    low, high = (row["low"], row["high"]) if row["difference"] >= 0 else (-row["high"], -row["low"])
    return (
        f"The share of “{row['category']}” is {points(abs(row['difference']))} points "
        f"{'higher' if row['difference'] >= 0 else 'lower'} in {row['first']} than in {row['second']}. The 95% "
        f"interval of the difference is {points(low)} to {points(high)} points, "
        + ("which leaves out 0." if clear else "so the two groups may not differ at all.")
    )


def predictions_used(names: Sequence[str]) -> str:
    return "the classifier's predictions" + f", which use the answers of {listed(names)}" * bool(names)


def rests_on(study: Study, known: VariableEvidence) -> str:
    """What the corrected shares rest on, and what the predictions were worth; empty if there are no such shares."""
    found = item_counts(known)
    if found.coded == found.items:
        return "Every item has a label, so the shares are counted and not estimated."
    if not found.labels:
        return ""
    model = "" if known.predicted is None else f", and on {predictions_used(known.machines)}"
    if found.sampled == found.items:
        return f"The corrected shares rest on the labels of {found.labels:,} of all {found.items:,} items{model}."
    return (
        f"The corrected shares rest on the labels of {counted(found.labels, 'randomly sampled item')}{model}. "
        f"{_worth(shares(study, known, WHOLE, False))}"
    ).strip()


def machines_alone(
    study: Study, known: VariableEvidence, category: str, applicable: bool = False
) -> list[str]:
    """For each machine, the share that counting its answers would give."""
    if known.applicable and not applicable:  # It has answers only where it found that the variable applies.
        return []
    rows = machines.answers(study, known.variable)
    said = pd.Series(labels.indicators(known.variable, rows["label"])[:, known.column(category)])
    return [
        f"Uncorrected, {name} answered “{category}” for {percent(own.mean())} of {counted(len(own), 'item')}."
        for name, own in said.groupby(rows["coder"])
    ]


def _worth(corpus_shares: pd.DataFrame) -> str:
    rows = corpus_shares[corpus_shares["method"] == CORRECTED].dropna(subset="extra_codings")
    if rows.empty:
        return ""
    extra, count = round(rows["extra_codings"].median()), rows["labels"].iloc[0]
    if extra <= 0:
        return "So far they are no more precise than a simple random sample of that size would be by itself."
    return f"For a typical category, the same precision would take {count + extra:,} labels without the predictions."


def cautions(known: VariableEvidence) -> list[str]:
    """What keeps the corrected shares from being as good as they could be."""
    found = item_counts(known)
    if found.coded == found.items:
        return []
    early = int((known.evidence.sampled & known.evidence.early & known.evidence.labelled).sum())
    lacking, pool = found.open - early, "corpus" if found.sampled == found.items else "random sample"
    cases = {
        NO_SAMPLE: not found.sampled,
        f"The {pool} has {counted(lacking, 'open item')}: waiting for a coder, skipped, unsure or tied. "
        "The intervals allow for any label on open items, and will narrow as they are settled.": lacking,
        f"The sample has {counted(early, 'item')} that had been chosen for coding before. To keep the sample "
        "random, they count only once the coders have reached their place in it.": early,
        f"The sample could not reach {counted(found.unreached, 'item')}, as happens after a later import. The "
        "intervals allow for any label on them until you draw from them too.": found.sampled
        and found.unreached,
        f"The shares rest on the labels alone. {known.no_model}": found.sampled and known.no_model,
    }
    return [sentence for sentence, holds in cases.items() if holds]


def remarks(known: VariableEvidence) -> list[str]:
    """What was left aside to keep the estimates right. Nobody need act on these."""
    aside, left_out = len(known.sample.set_aside), known.machines_left_out
    cases = {
        f"The sample for this variable leaves out {counted(aside, 'item')} that were coded before it was added "
        "to the codebook.": aside,
        f"The answers of {listed(left_out)} only helped to train the classifier. They do not cover the random "
        "sample and the other items alike, so using them directly would bias the estimates.": left_out,
    }
    return [sentence for sentence, holds in cases.items() if holds]


def notes(study: Study, known: VariableEvidence) -> list[str]:
    alone = machines_alone(study, known, known.variable.category_of_interest.name)
    return list(filter(None, [rests_on(study, known), *cautions(known), *remarks(known), *alone]))


def whiskers(rows: pd.DataFrame, band: bool = False) -> str:
    """How to read a chart of these rows of `shares`."""
    if band:
        return "The band is the 95% interval."
    if (rows["open"] + rows["unreached"]).any():
        return (
            "The thin lines are 95% intervals that allow for any label on the items that lack one. "
            "The thick lines hold if those items are like the rest."
        )
    return "The lines are 95% intervals."
