"""What the comparison of experts and crowd supports, in words."""

import pandas as pd

from annotator.analysis.agreement import comparison, reliability, spelling
from annotator.analysis.agreement.experiment import Experiment
from annotator.analysis.agreement.scope import scope
from annotator.analysis.agreement.verdict import TENTATIVE
from annotator.core.codebook import Variable
from annotator.core.coders import MODEL
from annotator.core.study import Study
from learner.agreement.pooling import ENOUGH

MARGIN = 0.05  # a pool is close to an expert if its whole interval is less far behind than this
METHODS = {"majority": "majority", "dawid-skene": "Dawid-Skene"}


def conclusion(study: Study, variable: Variable, draw: str) -> str:
    """Can non-experts do this job?"""
    within = scope(study, variable, draw)
    if reason := comparison.obstacle(within):
        return reason
    if objection := spelling.objection(within, within.names()):
        return objection
    curve = comparison.pooling(study, variable, draw)
    if two := len(within.names("crowd")) == 2:
        curve = curve[curve["method"] != "dawid-skene"]
    sentences = [of_pooling(curve)] if len(curve) else []
    if len(curve) and two:
        sentences.append("With two crowd coders Dawid-Skene cannot tell who is right, so go by the majority.")
    rows = comparison.overview(comparison.against_experts(study, variable, draw))
    for model in rows[rows["role"] == MODEL].to_dict("records"):
        if objection := spelling.objection(within, [*within.names("expert"), model["coder"]]):
            sentences.append(f"About the model {model['coder']}: {objection}")
        else:
            sentences.append(
                f"The model {model['coder']} agrees with the experts on {_share(model, 'accuracy')} "
                f"of {model['items']:,} items."
            )
    [experts] = reliability.alpha(study, variable, "expert", draw).itertuples()
    if experts.high < TENTATIVE:
        sentences.append(
            f"The experts themselves agree poorly (alpha {experts.value:.2f}), so matching one is a low bar: "
            "work on the codebook first."
        )
    return " ".join(sentences)


def of_pooling(curve: pd.DataFrame) -> str:
    pools = curve[curve["method"] != "expert"]
    largest = pools[pools["workers"] == pools["workers"].max()]
    best = largest.loc[largest["value"].idxmax()]
    if best["items"] < ENOUGH:
        return (
            f"Too few items to tell: experts and crowd share {best['items']}, and it takes at least {ENOUGH}."
        )
    if len(pools) == len(curve):
        figure = (
            f"{_pool(best)}, the crowd gives the experts' label on {_share(best)} of {best['items']:,} items"
        )
        # Agreement beyond chance is never higher than raw agreement.
        if best["high"] < TENTATIVE:
            return f"With {figure}: too seldom to stand in for them."
        return (
            f"With {figure}. Whether another expert would do better cannot be told until two experts code the "
            "same items."
        )
    expert = f"one expert's {curve['value'].iloc[0]:.0%} agreement with the other experts"
    # A pool is close only if every larger one of its method is too.
    close = pools[(pools["gap_low"] > -MARGIN)[::-1].groupby(pools["method"]).cummin()[::-1]]
    close = close.sort_values(["workers", "value"], ascending=[True, False])
    if len(level := close[close["gap_high"] >= 0]):
        first = level.iloc[0]
        return f"On {first['items']:,} items, it takes {_pool(first)} to match {expert} ({_gap(first)})."
    if len(close):
        return (
            f"On {best['items']:,} items the crowd comes close to {expert} but stays just behind, "
            f"even with {_pool(best)} ({_gap(best)})."
        )
    if (largest["gap_high"] < 0).all():
        return f"On {best['items']:,} items the crowd falls short of {expert}, even with {_pool(best)} ({_gap(best)})."
    return (
        f"Too few items to tell: on {best['items']:,} items, {_pool(best)} may or may not reach {expert} "
        f"({_gap(best)})."
    )


def of_experiment(experiment: Experiment) -> str:
    if experiment.objection:
        return experiment.objection
    others = experiment.scores.query("against == 'experts' and statistic == 'f1' and role != 'expert'")
    if (others := others.dropna(subset="gap")).empty:
        return "Too few items to tell whose labels train the better classifier."
    best = others.loc[others["gap"].idxmax()]
    figures = (
        f"F1 for {experiment.category} against the experts is {best['value'] - best['gap']:.2f} from their "
        f"own labels and {best['value']:.2f} from the best other source, {best['source']} "
        f"(difference {best['gap']:+.2f}, 95% interval {best['gap_low']:+.2f} to {best['gap_high']:+.2f})"
    )
    if (others["gap_high"] < 0).all():
        return f"The experts' labels train the better classifier: {figures}."
    if best["gap_low"] > -MARGIN:
        # Over-using a category can raise F1, so accuracy has to hold up as well.
        scores = experiment.scores.query("against == 'experts' and statistic == 'accuracy'").set_index(
            "source"
        )
        accuracy = scores.loc[best["source"]]
        if accuracy["gap_low"] > -MARGIN:
            return f"Non-experts' labels train a classifier about as good: {figures}."
        return f"Non-experts' labels do as well on F1, but may cost accuracy ({_gap(accuracy)}): {figures}."
    return f"Too few items to tell whose labels train the better classifier: {figures}."


def left_out_of(experiment: Experiment) -> str:
    """Who has no classifier, and why."""
    reasons = pd.Series(experiment.left_out, dtype=str)
    return " ".join(
        f"No classifier was trained for {', '.join(same.index) if len(same) <= 5 else f'{len(same):,} coders'}. "
        f"{reason}"
        for reason, same in reasons.groupby(reasons)
    )


def _pool(row: pd.Series) -> str:
    return (
        "one crowd coder"
        if row["workers"] == 1
        else f"{row['workers']} crowd coders pooled by {METHODS[row['method']]}"
    )


def _share(row: pd.Series | dict, column: str = "value") -> str:
    return f"{row[column]:.0%} (95% interval {row['low']:.0%} to {row['high']:.0%})"


def _gap(row: pd.Series) -> str:
    gap, low, high = (f"{100 * row[name]:+.1f}" for name in ("gap", "gap_low", "gap_high"))
    return f"difference {gap} points, 95% interval {low} to {high}"
