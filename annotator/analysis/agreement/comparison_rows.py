"""The whole comparison as one tidy table."""

import math
from dataclasses import dataclass

import pandas as pd

from annotator.analysis.agreement import comparison, conclusion, experiment, group_errors, machine_tests
from annotator.analysis.agreement.experiment import Experiment, ExperimentOptions
from annotator.analysis.agreement.scope import with_machines
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.study import Study

COLUMNS = [
    "variable",
    "draw",
    "section",
    "coder",
    "role",
    "workers",
    "category",
    "statistic",
    "value",
    "low",
    "high",
    "items",
    "reason",
    "group",
]
# Scripts select rows by these names, so they stay as released, whatever the screens call them.
RELEASED_NAMES = {
    comparison.WORKER: "One crowd coder",
    comparison.POOLS["majority"]: "Crowd majority",
    comparison.POOLS["dawid-skene"]: "Crowd, Dawid-Skene",
    comparison.MIXED_PAIR: "Expert and crowd coder",
    comparison.CROWD_PAIR: "Two crowd coders",
}


@dataclass(frozen=True)
class CompareOptions:
    variable: str | None = None
    draw: str | None = None
    by: str | None = None  # a column of the items
    epsilon: float | None = None
    level: str | None = None
    rates: tuple[float | None, float | None] = (None, None)  # an expert's, and a crowd coder's
    experiment: ExperimentOptions | None = None


def comparison_table(
    study: Study, options: CompareOptions, progress: Progress = quiet
) -> tuple[pd.DataFrame, list[str]]:
    """The table and its conclusions.

    `section` is against-experts, pairwise, pooling, alt-test, machines, by-group, classifier or terms.
    """
    if any(not 0 <= rate < math.inf for rate in options.rates if rate is not None):
        raise UserError("The cost of a coding must be a number from 0 upwards.")
    variable = codebook.variable(study, options.variable)
    within = with_machines(study, variable, options.draw or comparison.default_draw(study, variable))
    where = (study, variable, within.draw)
    tests = machine_tests.machine_tests(*where, options.epsilon, options.level)
    notes = conclusion.findings(*where, options.epsilon, options.level)
    parts = [*_against_experts(*where, options.rates), machine_tests.rows(tests)]
    if options.by:
        groups = group_errors.by_group(*where, options.by)
        parts.append(groups.assign(section="by-group"))
        notes += [
            group_errors.verdict(groups, name, variable, options.by) for name in groups["coder"].unique()
        ]
    if options.experiment:
        trained = experiment.run(*where, options.experiment, progress)
        parts += _classifiers(trained)
        notes += [conclusion.of_experiment(trained), conclusion.left_out_of(trained)]
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    table = table.assign(variable=variable.name, draw=within.draw).reindex(columns=COLUMNS)
    texts = ["coder", "role", "category", "reason", "group"]
    table[texts] = table[texts].astype(object).fillna("")
    table["coder"] = table["coder"].replace(RELEASED_NAMES)
    table = table.astype({"workers": "Int64", "items": int, "value": float, "low": float, "high": float})
    return table, [*notes, within.note if len(within.rows) else ""]


def _against_experts(
    study: Study, variable: Variable, draw: str, rates: tuple[float | None, float | None]
) -> list[pd.DataFrame]:
    if reason := comparison.obstacle(with_machines(study, variable, draw)):
        return [
            pd.DataFrame(
                [{"section": "against-experts", "statistic": "accuracy", "items": 0, "reason": reason}]
            )
        ]
    pairs = comparison.pairwise(study, variable, draw).rename(columns={"pair": "coder"})
    curve = comparison.with_costs(comparison.pooling(study, variable, draw), *rates)
    curve = curve.rename(columns={"method": "coder"}).assign(section="pooling")
    return [
        comparison.against_experts(study, variable, draw).assign(section="against-experts"),
        pairs.assign(section="pairwise", statistic="agreement"),
        curve.assign(statistic="agreement"),
        _gaps(curve).assign(statistic="gap_to_expert"),
        curve.assign(statistic="cost_per_1000_items", value=curve["cost"], low=None, high=None).dropna(
            subset="cost"
        ),
    ]


def _classifiers(trained: Experiment) -> list[pd.DataFrame]:
    shared = {"category": trained.category}
    scores = trained.scores.rename(columns={"source": "coder"}).assign(section="classifier", **shared)
    scores = scores.drop(columns="role")
    named = scores.assign(statistic=scores["statistic"] + "_against_" + scores["against"])
    named["reason"] = named["value"].isna().map({True: "No item was predicted or labelled so.", False: ""})
    terms = trained.terms.rename(columns={"source": "coder", "term": "statistic", "weight": "value"})
    return [
        named,
        _gaps(scores.assign(statistic=scores["statistic"] + "_gap")),
        pd.DataFrame(list(trained.left_out.items()), columns=["coder", "reason"]).assign(
            section="classifier", statistic="f1_against_experts", items=0, **shared
        ),
        terms.assign(section="terms", items=trained.items, **shared),
    ]


def _gaps(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(value=table["gap"], low=table["gap_low"], high=table["gap_high"]).dropna(subset="gap")
