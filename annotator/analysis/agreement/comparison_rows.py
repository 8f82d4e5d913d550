"""The whole comparison as one tidy table."""

import pandas as pd

from annotator.analysis.agreement import comparison
from annotator.analysis.agreement.experiment import Experiment
from annotator.analysis.agreement.scope import scope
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


def tidy(
    study: Study,
    variable: Variable,
    draw: str,
    rates: tuple[float | None, float | None] = (None, None),
    experiment: Experiment | None = None,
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
    if experiment:
        shared = {"category": experiment.category}
        scores = experiment.scores.rename(columns={"source": "coder"}).assign(section="classifier", **shared)
        scores = scores.drop(columns="role")
        named = scores.assign(statistic=scores["statistic"] + "_against_" + scores["against"])
        named["reason"] = (
            named["value"].isna().map({True: "No item was predicted or labelled so.", False: ""})
        )
        terms = experiment.terms.rename(columns={"source": "coder", "term": "statistic", "weight": "value"})
        parts += [
            named,
            _gaps(scores.assign(statistic=scores["statistic"] + "_gap")),
            pd.DataFrame(list(experiment.left_out.items()), columns=["coder", "reason"]).assign(
                section="classifier", statistic="f1_against_experts", items=0, **shared
            ),
            terms.assign(section="terms", items=experiment.items, **shared),
        ]
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    table = table.assign(variable=variable.name, draw=draw).reindex(columns=COLUMNS)
    texts = ["coder", "role", "category", "reason"]
    table[texts] = table[texts].astype(object).fillna("")
    return table.astype({"workers": "Int64", "items": int, "value": float, "low": float, "high": float})


def _gaps(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(value=table["gap"], low=table["gap_low"], high=table["gap_high"]).dropna(subset="gap")
