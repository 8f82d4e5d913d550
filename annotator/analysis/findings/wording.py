"""Sentences about the findings that the pages, the commands and the report share."""

import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.shares import CORRECTED, item_counts, shares
from annotator.common.plurals import counted
from annotator.core.study import Study

NO_SAMPLE = (
    "There is no random sample, so there is no corrected share. The coded items are not known to be random, "
    "so their shares describe only themselves."
)
MODEL_BASED = (
    "These ratios rest on the model, not on the random sample: they are not corrected for its errors, and "
    "their intervals hold only as far as its probabilities do."
)


def rests_on(study: Study, known: VariableEvidence) -> str:
    """What the corrected shares rest on, and what the classifier was worth; empty if there are none."""
    if not (found := item_counts(known)).labels:
        return ""
    model = "" if known.predicted is None else ", and on out-of-fold predictions for all of them"
    return (
        f"Corrected shares rest on {counted(found.labels, 'label')} of a random sample from "
        f"{counted(found.items, 'item')}{model}. {_worth(shares(study, known))}"
    ).strip()


def cautions(known: VariableEvidence) -> list[str]:
    """What keeps the corrected shares from being as good as they could be."""
    found = item_counts(known)
    if not found.sampled:
        return [NO_SAMPLE]
    notes = []
    early = int((known.evidence.early & known.evidence.labelled).sum())
    if lacking := found.open - early:
        notes.append(
            f"Sampled but still without a label: {counted(lacking, 'item')} (not yet coded, skipped, unsure "
            "or tied). The intervals allow for any label on them, and narrow as they are settled."
        )
    if early:
        notes.append(
            f"Coded before they were drawn: {counted(early, 'item')}. Since they were not chosen at random, "
            "they count only as the coding of the sample reaches them."
        )
    if found.unreached:
        notes.append(
            f"Outside every draw so far, as after a later import: {counted(found.unreached, 'item')}. The "
            "intervals allow for any label on them until the sample is drawn from them too."
        )
    if known.no_model:
        notes.append(f"The shares rest on the labels alone. {known.no_model}")
    return notes


def _worth(corpus_shares: pd.DataFrame) -> str:
    """What the model added, from the corpus's rows of `shares`; empty where that is undefined."""
    rows = corpus_shares[corpus_shares["method"] == CORRECTED].dropna(subset="extra_codings")
    if rows.empty:
        return ""
    extra, labels = round(rows["extra_codings"].median()), rows["labels"].iloc[0]
    if extra <= 0:
        return "So far the model adds no precision to the labels alone."
    return (
        f"For the median category the model was worth about {counted(extra, 'extra coding')}: without it, "
        f"the same precision would take {labels + extra:,} random labels in place of {labels:,}."
    )


def whiskers(rows: pd.DataFrame) -> str:
    """How to read a chart of these rows of `shares`."""
    if (rows["open"] + rows["unreached"]).any():
        return (
            "Thin whiskers are 95% intervals that allow for any label on the items that lack one. "
            "Thick ones hold if those items are like the rest."
        )
    return "Whiskers are 95% intervals."


def plan(rows: pd.DataFrame, margin: float) -> str:
    """The answer in `planning.plan`."""
    more, waiting = rows["more"].sum(), (rows["to_code"] - rows["more"]).sum()
    besides = f", besides the {waiting:,} sampled that still lack a label" if waiting else ""
    if not more:
        once = ", once all of it has labels" * bool(waiting)
        return f"The sample is large enough for ±{100 * margin:g} points{once}."
    return (
        f"About {counted(more, 'more item')} for ±{100 * margin:g} points{besides}. "
        "The forecast assumes today's model, so a better one will need fewer."
    )
