"""What the comparison of coders supports, in words."""

import pandas as pd

from annotator.analysis.agreement import comparison, reliability, spelling
from annotator.analysis.agreement.experiment import Experiment
from annotator.analysis.agreement.machine_tests import machine_tests
from annotator.analysis.agreement.scope import scope, with_machines
from annotator.analysis.agreement.verdict import TENTATIVE
from annotator.core.codebook import Variable
from annotator.core.study import Study
from learner.agreement.pooling import ENOUGH

MARGIN = 0.05  # a pool is close to an expert if its whole interval is less far behind than this
METHODS = {"majority": "majority", "dawid-skene": "Dawid-Skene"}


def conclusion(
    study: Study, variable: Variable, draw: str, epsilon: float | None = None, level: str | None = None
) -> str:
    """Can the crowd, or a machine, do the experts' job? If nobody can be compared, it says what is missing."""
    tests = machine_tests(study, variable, draw, epsilon, level)
    if (reason := comparison.obstacle(with_machines(study, variable, draw))) and not tests:
        return reason
    sentences = [
        of_crowd(study, variable, draw),
        *(part for test in tests for part in (test.verdict, test.details)),
    ]
    return " ".join(filter(None, [*sentences, caveats(study, variable, draw)]))


def of_crowd(study: Study, variable: Variable, draw: str) -> str:
    """Empty if no crowd coder shares an item with an expert."""
    within = scope(study, variable, draw)
    if comparison.obstacle(within):
        return ""
    curve = comparison.pooling(study, variable, draw)
    if len(within.names("crowd")) == 2:
        curve = curve[curve["method"] != "dawid-skene"]
    return spelling.objection(within, within.names()) or of_pooling(curve)


def caveats(study: Study, variable: Variable, draw: str) -> str:
    within, sentences = scope(study, variable, draw), []
    if spelling.mismatches(within, within.names()):
        return ""
    if len(within.names("crowd")) == 2 and not comparison.obstacle(within):
        sentences.append("With two crowd coders Dawid-Skene cannot tell who is right, so go by the majority.")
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
    expert = f"one expert, who agrees with the other experts {curve['value'].iloc[0]:.0%} of the time"
    # A pool is close only if every larger one of its method is too.
    close = pools[(pools["gap_low"] > -MARGIN)[::-1].groupby(pools["method"]).cummin()[::-1]]
    close = close.sort_values(["workers", "value"], ascending=[True, False])
    if len(level := close[close["gap_high"] >= 0]):
        first = level.iloc[0]
        return f"On {first['items']:,} items, it takes {_pool(first)} to match {expert} ({_gap(first)})."
    if len(close):
        return (
            f"On {best['items']:,} items the crowd comes close to {expert}, but stays just behind, "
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


def _share(row: pd.Series) -> str:
    return f"{row['value']:.0%} (95% interval {row['low']:.0%} to {row['high']:.0%})"


def _gap(row: pd.Series) -> str:
    gap, low, high = (f"{100 * row[name]:+.1f}" for name in ("gap", "gap_low", "gap_high"))
    return f"difference {gap} points, 95% interval {low} to {high}"
