"""A regression in sentences."""

import numpy as np
import pandas as pd

from annotator.analysis.findings import wording as findings
from annotator.analysis.regression.factors import Factor
from annotator.analysis.regression.regress import CORRECTED, EFFECTS, LABELS_ONLY, NAIVE, Regression
from annotator.common.plurals import counted
from learner.regression.data import OUTCOME
from learner.regression.few_clusters import FEW_CLUSTERS

ENOUGH_CLUSTERS = 30


def number(value: float) -> str:
    """Three decimals, or more where that would leave under two digits. What is only rounding error is 0."""
    value = round(value, 9) + 0
    small = 0 < abs(value) < 0.01
    return f"{value:.{min(1 - int(np.floor(np.log10(abs(value)))), 9) if small else 3}f}"


def _signed(value: float) -> str:
    return number(value).replace("-", "−")


def main_term(regression: Regression) -> str | None:
    """Of the first predictor's terms, the one that is most clearly not 0. None if none has an estimate."""
    p = pd.Series({term: regression.row(term)["p"] for term in regression.frame.factors[1].terms}).dropna()
    return str(p.idxmin()) if len(p) else None


def headline(regression: Regression) -> str:
    """What the `main_term` says."""
    frame, term = regression.frame, main_term(regression)
    outcome, first = frame.factors[0], frame.factors[1]
    if term is None:
        return f"The effect of {first.name} cannot be estimated yet. {regression.row(first.terms[0])['note']}"
    row = regression.row(term)
    value, low, high = row[EFFECTS] / 100 if frame.data.logit else row[["estimate", "low", "high"]]
    spell = findings.points if outcome.indicators else _signed
    if outcome.indicators:
        likely = f"are {spell(abs(value))} percentage points {'more' if value >= 0 else 'less'} likely to "
        likely += f"be “{outcome.categories[0]}” on {outcome.source}" if outcome.known else _having(outcome)
    else:
        likely = f"are on average {spell(abs(value))} {'higher' if value >= 0 else 'lower'} on {outcome.name}"
    if first.indicators:
        others = f"those {_which(first, first.reference)}" if first.reference else "other items"
        said = f"Items {_which(first, first.categories[first.terms.index(term)])} {likely} than {others}"
    else:
        said = f"With each further {'year' if term != first.name else 'unit'} of {first.name}, items {likely}"
    interacts = any(len(each) > 1 and set(each) & set(frame.columns[1]) for each in frame.data.terms)
    held = ", other things being equal" * (len(frame.factors) > 2 or bool(frame.specification.fixed))
    held += ", where what it interacts with is at 0 or at its reference" * (
        interacts and not frame.data.logit
    )
    return f"{said}{held} (95% interval of the difference: {spell(low)} to {spell(high)})."


def reading(regression: Regression) -> str:
    """What the `headline` does not show."""
    if (term := main_term(regression)) is None:
        return ""
    first, row = regression.frame.factors[1], regression.row(term)
    low, high = row[EFFECTS[1:]] if regression.frame.data.logit else row[["low", "high"]]
    cases = {
        "The interval includes 0, so there may be no difference at all.": low <= 0 <= high,
        f"This is the clearest of {len(first.terms)} comparisons, and the table has them all.": len(
            first.terms
        )
        > 1,
    }
    return " ".join(sentence for sentence, holds in cases.items() if holds)


def _having(factor: Factor) -> str:
    [value], column = factor.categories, factor.source
    return f"have {column} = {value}" if value.isdigit() else f"have {value} as their {column}"


def _which(factor: Factor, category: str) -> str:
    return (
        f"that are “{category}” on {factor.source}"
        if factor.known
        else f"whose {factor.source} is {category}"
    )


def naive_comparison(regression: Regression) -> str:
    """How far the naive regression would have misled on the `main_term`, and on which others it is far off."""
    table = regression.rows.pivot(index="term", columns="method").loc[regression.terms]
    gaps = ((table["estimate", NAIVE] - table["estimate", CORRECTED]).abs() / table["se", CORRECTED]).dropna()
    term = main_term(regression)
    if regression.frame.data.complete or term is None or term not in gaps:
        return ""
    right, naive = regression.row(term), regression.row(term, NAIVE)
    sentences = [
        f"Taking the predictions for true labels would have given a coefficient of {_signed(naive['estimate'])} for "
        f"{term}, where the corrected one is {_signed(right['estimate'])}."
    ]
    if gaps[term] > 1.96:
        sentences.append("That is outside the corrected interval.")
    if naive["se"] < 0.8 * right["se"]:
        sentences.append(f"Its interval would have been {1 - naive['se'] / right['se']:.0%} too narrow.")
    if (naive["p"] < 0.05) != (right["p"] < 0.05):
        wrongly = "significant, which the labels do not support" if naive["p"] < 0.05 else "not significant"
        sentences.append(f"It would have called the term {wrongly}.")
    if far := [str(each) for each in gaps.index[gaps > 1.96] if each != term]:
        named = findings.listed(far) if len(far) <= 3 else counted(len(far), "other term")
        sentences.append(f"For {named}, the naive coefficient lies outside the corrected interval.")
    return " ".join(sentences)


def rests_on(regression: Regression) -> str:
    frame, data = regression.frame, regression.frame.data
    clusters = "" if data.clusters is None else f" in {counted(data.cluster_count, 'cluster')}"
    size = f"The regression covers {counted(len(frame.items), 'item')}{clusters}"
    if data.complete:
        return f"{size}. Every value is known, so there is nothing to correct and the three methods agree."
    machines = list(dict.fromkeys(name for known in frame.variables for name in known.machines))
    model = f", and on {findings.predictions_used(machines)}" * (frame.guesses is not None)
    return f"{size}. It rests on the labels of {counted(len(data.answered), 'randomly sampled item')}{model}."


def left_out(regression: Regression) -> list[str]:
    return [
        f"Items that {reason} are left out ({count:,})."
        for reason, count in regression.frame.left_out.items()
    ]


def references(regression: Regression) -> list[str]:
    named = [f"{each.name}={each.reference}" for each in regression.frame.factors if each.reference]
    return [f"Categories are compared with {findings.listed(named)}."] * bool(named)


def cautions(regression: Regression) -> list[str]:
    frame, data, rows = regression.frame, regression.frame.data, regression.rows
    notes = left_out(regression)
    if open_items := int((frame.evidence.sampled & ~frame.evidence.answered).sum()):
        term = main_term(regression) or regression.terms[0]
        move = regression.fit.largest_move(
            frame.evidence.sampled & ~frame.evidence.answered, frame.terms.index(term)
        )
        notes.append(
            f"The random sample has {counted(open_items, 'open item')}, not yet coded, skipped, unsure or tied. The "
            "regression takes them to be like the labelled ones. In the worst case their labels could move the "
            f"coefficient of {term} by about {number(move)}."
        )
    if 0 < (count := data.cluster_count) < ENOUGH_CLUSTERS:
        notes.append(
            f"With only {count} clusters the standard errors are rough, and may be somewhat too small."
            if count >= FEW_CLUSTERS
            else f"With only {count} clusters, the errors use a correction for few clusters (CR2, with Satterthwaite's "
            "degrees of freedom). The intervals are wide because so few clusters say little about others."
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
    notes = references(regression)
    if OUTCOME in regression.frame.data.coded and regression.frame.factors[1].indicators:
        notes.append(
            "A difference can be a little off the one under Shares, since these predictions also use the "
            "regression's columns. Both are valid; report one of them."
        )
    for known in regression.frame.variables:
        if known.applicable:
            notes.append(f"Items that {known.variable.name} does not apply to are in none of its categories.")
        notes += findings.remarks(known)
    return notes


def notes(regression: Regression) -> list[str]:
    said = [
        f"{headline(regression)} {reading(regression)}".strip(),
        naive_comparison(regression),
        rests_on(regression),
    ]
    return list(filter(None, [*said, *cautions(regression), *remarks(regression)]))
