"""The whole comparison as one tidy table."""

import math

import pandas as pd

from annotator.analysis.agreement import comparison, conclusion, experiment
from annotator.analysis.agreement.experiment import Experiment, ExperimentOptions
from annotator.analysis.agreement.scope import scope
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
]


def comparison_table(
    study: Study,
    name: str | None,
    draw: str | None,
    rates: tuple[float | None, float | None],
    options: ExperimentOptions | None,
    progress: Progress = quiet,
) -> tuple[pd.DataFrame, list[str]]:
    """The table for the variable of that name, and its conclusions. With `options` it runs the experiment."""
    if any(not 0 <= rate < math.inf for rate in rates if rate is not None):
        raise UserError("The cost of a coding must be a number from 0 upwards.")
    variable = codebook.variable(study, name)
    within = scope(study, variable, draw or comparison.default_draw(study, variable))
    notes = [conclusion.conclusion(study, variable, within.draw), within.note if len(within.rows) else ""]
    trained = options and experiment.run(study, variable.name, within.draw, options, progress)
    if trained:
        notes += [conclusion.of_experiment(trained), conclusion.left_out_of(trained)]
    return tidy(study, variable, within.draw, rates, trained), notes


def tidy(
    study: Study,
    variable: Variable,
    draw: str,
    rates: tuple[float | None, float | None] = (None, None),
    trained: Experiment | None = None,
) -> pd.DataFrame:
    """`section` is against-experts, pairwise, pooling, classifier or terms. `rates` are expert's and crowd's."""
    if reason := comparison.obstacle(scope(study, variable, draw)):
        parts = [
            pd.DataFrame(
                [{"section": "against-experts", "statistic": "accuracy", "items": 0, "reason": reason}]
            )
        ]
    else:
        pairs = comparison.pairwise(study, variable, draw).rename(columns={"pair": "coder"})
        curve = comparison.with_costs(comparison.pooling(study, variable, draw), *rates)
        curve = curve.rename(columns={"method": "coder"}).assign(section="pooling")
        parts = [
            comparison.against_experts(study, variable, draw).assign(section="against-experts"),
            pairs.assign(section="pairwise", statistic="agreement"),
            curve.assign(statistic="agreement"),
            _gaps(curve).assign(statistic="gap_to_expert"),
            curve.assign(statistic="cost_per_1000_items", value=curve["cost"], low=None, high=None).dropna(
                subset="cost"
            ),
        ]
    if trained:
        shared = {"category": trained.category}
        scores = trained.scores.rename(columns={"source": "coder"}).assign(section="classifier", **shared)
        scores = scores.drop(columns="role")
        named = scores.assign(statistic=scores["statistic"] + "_against_" + scores["against"])
        named["reason"] = (
            named["value"].isna().map({True: "No item was predicted or labelled so.", False: ""})
        )
        terms = trained.terms.rename(columns={"source": "coder", "term": "statistic", "weight": "value"})
        parts += [
            named,
            _gaps(scores.assign(statistic=scores["statistic"] + "_gap")),
            pd.DataFrame(list(trained.left_out.items()), columns=["coder", "reason"]).assign(
                section="classifier", statistic="f1_against_experts", items=0, **shared
            ),
            terms.assign(section="terms", items=trained.items, **shared),
        ]
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    table = table.assign(variable=variable.name, draw=draw).reindex(columns=COLUMNS)
    texts = ["coder", "role", "category", "reason"]
    table[texts] = table[texts].astype(object).fillna("")
    return table.astype({"workers": "Int64", "items": int, "value": float, "low": float, "high": float})


def _gaps(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(value=table["gap"], low=table["gap_low"], high=table["gap_high"]).dropna(subset="gap")
