"""A regression in sentences."""

import numpy as np
import pandas as pd

from annotator.analysis.findings import wording as findings
from annotator.analysis.regression.regress import CORRECTED, LABELS_ONLY, NAIVE, Regression
from annotator.common.plurals import counted

FEW_CLUSTERS = 30


def number(value: float) -> str:
    """Three decimals, or more where that would leave under two digits."""
    small = 0 < abs(value) < 0.01
    return f"{value:.{min(1 - int(np.floor(np.log10(abs(value)))), 9) if small else 3}f}"


def _interval(low: str, high: str) -> str:
    return f"(95% interval: {low} to {high})".replace("-", "−")


def headline(regression: Regression) -> str:
    """What the first predictor's first defined term says."""
    frame = regression.frame
    outcome, first = frame.factors[0], frame.factors[1]
    rows = [regression.row(term) for term in first.terms]
    row = next((each for each in rows if pd.notna(each["estimate"])), None)
    if row is None:
        return f"The effect of {first.name} cannot be estimated yet. {rows[0]['note']}"
    interacts = any(len(term) > 1 and set(term) & set(frame.columns[1]) for term in frame.data.terms)
    if frame.data.logit:
        value, low, high = row[["points", "points_low", "points_high"]] / 100
    else:
        value, low, high = row[["estimate", "low", "high"]]
    spell = findings.points if outcome.indicators else number
    size = f"{spell(abs(value))}{' percentage points' * outcome.indicators} {'higher' if value >= 0 else 'lower'}"
    subject = f"The chance of {outcome.name}" if outcome.indicators else f"On average, {outcome.name}"
    if first.indicators:
        others = f"those with {first.name}={first.reference}" if first.reference else "the others"
        where = f"for items with {row['term']} than for {others}"
    else:
        where = f"for each further {'year' if row['term'] != first.name else 'unit'} of {first.name}"
    held = ", other things being equal" * (len(frame.factors) > 2 or bool(frame.specification.fixed))
    held += ", where what it interacts with is at 0 or at its reference" * (
        interacts and not frame.data.logit
    )
    unclear = " The interval includes 0, so there may be no difference at all." * bool(low <= 0 <= high)
    return f"{subject} is {size} {where}{held} {_interval(spell(low), spell(high))}.{unclear}"


def naive_comparison(regression: Regression) -> str:
    """How far the naive regression would have misled, on the term where it is furthest off."""
    if regression.frame.data.complete:
        return ""
    table = regression.rows.pivot(index="term", columns="method").loc[regression.terms]
    gaps = ((table["estimate", NAIVE] - table["estimate", CORRECTED]).abs() / table["se", CORRECTED]).dropna()
    if gaps.empty:
        return ""
    term = str(gaps.astype(float).idxmax())
    right, naive = regression.row(term), regression.row(term, NAIVE)
    sentence = (
        f"Taking the predictions for true labels would have given {number(naive['estimate'])} for {term}, where the "
        f"corrected coefficient is {number(right['estimate'])}"
    ).replace(" -", " −")
    if gaps[term] > 1.96:
        sentence += ". That is outside the corrected interval"
    if naive["se"] < 0.8 * right["se"]:
        sentence += f". Its interval would have been {1 - naive['se'] / right['se']:.0%} too narrow"
    if (naive["p"] < 0.05) != (right["p"] < 0.05):
        wrongly = "significant, which the labels do not support" if naive["p"] < 0.05 else "not significant"
        sentence += f". It would have called the term {wrongly}"
    return sentence + "."


def rests_on(regression: Regression) -> str:
    frame, data = regression.frame, regression.frame.data
    clusters = "" if data.clusters is None else f" in {counted(int(data.clusters.max()) + 1, 'cluster')}"
    size = f"The regression covers {counted(len(frame.items), 'item')}{clusters}"
    if data.complete:
        return f"{size}. Every value is known, so there is nothing to correct and the three methods agree."
    machines = list(dict.fromkeys(name for known in frame.variables for name in known.machines))
    model = f", and on {findings.predictions_used(machines)}" * (frame.guesses is not None)
    return f"{size}. It rests on {counted(len(data.answered), 'label')} of the random sample{model}."


def cautions(regression: Regression) -> list[str]:
    frame, data, rows = regression.frame, regression.frame.data, regression.rows
    notes = [f"Items that {reason} are left out ({count:,})." for reason, count in frame.left_out.items()]
    if open_items := int((frame.evidence.sampled & ~frame.evidence.answered).sum()):
        term = regression.terms[0]
        move = regression.fit.largest_move(
            frame.evidence.sampled & ~frame.evidence.answered, frame.terms.index(term)
        )
        notes.append(
            f"The random sample has {counted(open_items, 'open item')}, not yet coded, skipped, unsure or tied. The "
            "regression takes them to be like the labelled ones. In the worst case their labels could move the "
            f"coefficient of {term} by about {number(move)}."
        )
    if data.clusters is not None and (count := int(data.clusters.max()) + 1) < FEW_CLUSTERS:
        notes.append(
            f"With only {count} clusters the standard errors are rough, and may be somewhat too small."
        )
    if unused := int((regression.fit.solution.used[: len(frame.items)] == 0).sum()):
        notes.append(
            f"In some groups of the fixed effects the outcome is not seen to vary. Their {counted(unused, 'item')} "
            "tell a logit nothing and are left out."
        )
    for method in (CORRECTED, NAIVE, LABELS_ONLY):
        own = rows[(rows["method"] == method) & (rows["note"] != "")]
        for note, terms in own.groupby("note", sort=False)["term"]:
            if len(terms) == len(frame.terms):
                notes.append(f"There is no {method} regression. {note}")
            elif method == CORRECTED:
                notes.append(
                    f"{findings.listed(terms.tolist())} cannot be estimated until more is coded. {note}"
                )
    return notes


def remarks(regression: Regression) -> list[str]:
    """How to read the terms."""
    frame = regression.frame
    references = [f"{each.name}={each.reference}" for each in frame.factors if each.reference]
    notes = [f"Categories are compared with {findings.listed(references)}."] * bool(references)
    for known in frame.variables:
        if known.applicable:
            notes.append(f"Items that {known.variable.name} does not apply to are in none of its categories.")
        notes += findings.remarks(known)
    return notes


def notes(regression: Regression) -> list[str]:
    said = [headline(regression), naive_comparison(regression), rests_on(regression)]
    return list(filter(None, [*said, *cautions(regression), *remarks(regression)]))
