"""What the comparison of coders supports, in words."""

import pandas as pd

from annotator.analysis.agreement import comparison, reliability, spelling
from annotator.analysis.agreement.experiment import Experiment
from annotator.analysis.agreement.machine_tests import machine_tests
from annotator.analysis.agreement.scope import scope, with_machines
from annotator.analysis.agreement.verdict import TENTATIVE
from annotator.common.plurals import counted
from annotator.core.codebook import Variable
from annotator.core.study import Study
from learner.agreement.pooling import ENOUGH

MARGIN = 0.05  # a pool is close to an expert if its whole interval is less far behind than this
METHODS = {
    "majority": "the majority of {} non-experts",
    "dawid-skene": "a vote of {} non-experts that gives the more accurate ones more weight",
}


def conclusion(study: Study, variable: Variable, draw: str) -> str:
    """`findings` as one paragraph."""
    return " ".join(findings(study, variable, draw))


def findings(
    study: Study, variable: Variable, draw: str, epsilon: float | None = None, level: str | None = None
) -> list[str]:
    """Can the crowd, or a machine, do the experts' job? If nobody can be compared, it says what is missing."""
    tests = machine_tests(study, variable, draw, epsilon, level)
    if (reason := comparison.obstacle(with_machines(study, variable, draw))) and not tests:
        return [reason]
    of_machines = [f"{test.verdict} {test.details}".strip() for test in tests]
    return list(filter(None, [of_crowd(study, variable, draw), *of_machines, caveats(study, variable, draw)]))


def of_crowd(study: Study, variable: Variable, draw: str) -> str:
    """Empty if no crowd coder shares an item with an expert."""
    within = scope(study, variable, draw)
    if comparison.obstacle(within):
        return ""
    curve = comparison.pooling(study, variable, draw)
    if len(within.names("crowd")) == 2:
        curve = curve[curve["method"] != "dawid-skene"]
    return spelling.objection(within, within.names()) or of_pooling(curve, variable)


def caveats(study: Study, variable: Variable, draw: str) -> str:
    within, sentences = scope(study, variable, draw), []
    if spelling.mismatches(within, within.names()):
        return ""
    if len(within.names("crowd")) == 2 and not comparison.obstacle(within):
        sentences.append(
            "With only two non-experts, nothing shows who is more accurate, so go by their majority."
        )
    [experts] = reliability.alpha(study, variable, "expert", draw).itertuples()
    if experts.high < TENTATIVE:
        sentences.append(
            f"The experts themselves agree poorly (alpha {experts.value:.2f}), so matching one is a low bar: "
            "work on the codebook first."
        )
    return " ".join(sentences)


def of_pooling(curve: pd.DataFrame, variable: Variable) -> str:
    """The answer in one sentence, and then its grounds."""
    pools, task = curve[curve["method"] != "expert"], f"in coding “{variable.name}”"
    largest = pools[pools["workers"] == pools["workers"].max()]
    best = largest.loc[largest["value"].idxmax()]
    early = f"There are too few items to tell whether non-experts can match an expert {task}."
    if best["items"] < ENOUGH:
        return f"{early} Both groups have coded the same {best['items']}, and it takes at least {ENOUGH}."
    if len(pools) == len(curve):
        figure = f"The answer of {_pool(best)} is the expert's on {_share(best)} of {best['items']:,} items."
        # Agreement beyond chance is never higher than raw agreement.
        if best["high"] < TENTATIVE:
            return f"Non-experts agree with the expert too seldom to replace them {task}. {figure}"
        return f"To tell whether non-experts match an expert {task}, have two experts code the same items. {figure}"

    def grounds(pool: pd.Series) -> str:
        return (
            f"On {pool['items']:,} items, one expert gives the other experts' answer {curve['value'].iloc[0]:.0%} of "
            f"the time. For {_pool(pool)}, that is {pool['value']:.0%} ({_gap(pool)})."
        )

    # A pool is close only if every larger one of its method is too.
    close = pools[(pools["gap_low"] > -MARGIN)[::-1].groupby(pools["method"]).cummin()[::-1]]
    close = close.sort_values(["workers", "value"], ascending=[True, False])
    if len(level := close[close["gap_high"] >= 0]):
        first = level.iloc[0]
        return (
            f"It takes {counted(first['workers'], 'non-expert')} to match one expert {task}. {grounds(first)}"
        )
    if len(close):
        return f"Non-experts come close to an expert {task}, but stay just behind. {grounds(best)}"
    if (largest["gap_high"] < 0).all():
        return f"Non-experts fall short of an expert {task}. {grounds(best)}"
    return f"{early} {grounds(best)}"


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
    return "one non-expert" if row["workers"] == 1 else METHODS[row["method"]].format(row["workers"])


def _share(row: pd.Series) -> str:
    return f"{row['value']:.0%} (95% interval {row['low']:.0%} to {row['high']:.0%})"


def _gap(row: pd.Series) -> str:
    gap, low, high = (f"{100 * row[name]:+.1f}" for name in ("gap", "gap_low", "gap_high"))
    return f"difference {gap} points, 95% interval {low} to {high}"
