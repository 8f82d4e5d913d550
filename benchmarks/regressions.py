"""Bias and coverage of regression coefficients, through the real queue and learner on fully labelled sets.

python -m benchmarks.regressions llm-media-bias|state-of-the-union-topics [--runs 300] [--keep FOLDER]
    [--machine SETTING] [--fixed COLUMN]
"""

import argparse
from pathlib import Path

import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.analysis.regression.model_frame import INTERCEPT
from annotator.analysis.regression.regress import CORRECTED, regress
from annotator.analysis.regression.specification import FAMILIES, Specification
from annotator.common.errors import UserError
from annotator.core import codebook
from annotator.core.study import Study
from benchmarks import machine_shares
from benchmarks.coded_study import LabelledSet
from benchmarks.shares import queued

# The category, the column, the value of it that is the outcome when the category is the predictor, the cluster.
SETS = {
    "llm-media-bias": ("label=biased", "outlet_leaning", "right", None),
    "state-of-the-union-topics": ("label=Macroeconomics", "party", "R", "year"),
}


def coefficients(study: Study, known: VariableEvidence, name: str, fixed: tuple[str, ...]) -> pd.DataFrame:
    """The category as outcome and as predictor, in both families. A refused regression has no figures."""
    category, column, value, cluster = SETS[name]
    tables = []
    for role, outcome, predictor in (
        ("outcome", category, column),
        ("predictor", f"{column}={value}", category),
    ):
        for family in FAMILIES:
            try:
                asked = Specification(outcome, (predictor,), family, cluster, fixed)
                found = regress(study, asked, lambda _: known)
            except UserError:
                continue
            rows = found.rows[found.rows["term"] != INTERCEPT]
            tables.append(rows.assign(role=role, family=family, labels=len(found.frame.data.answered)))
    return pd.concat(tables) if tables else pd.DataFrame()


def summary(rows: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """`runs` counts those that gave a figure, and `noise` is the standard error of `bias`."""
    keys = ["role", "family", "term"]
    rows = rows.dropna(subset="estimate").join(truth.set_index(keys)["estimate"].rename("truth"), on=keys)
    rows = rows.assign(
        error=rows["estimate"] - rows["truth"], covered=100 * rows["truth"].between(rows["low"], rows["high"])
    )
    return rows.groupby([*keys, "method"]).agg(
        runs=("error", "size"),
        labels=("labels", "mean"),
        truth=("truth", "first"),
        bias=("error", "mean"),
        noise=("error", "sem"),
        se=("se", "median"),
        coverage=("covered", "mean"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--codings", type=int, default=400)
    parser.add_argument("--keep", type=Path, help="keep each run in this folder, and go on from those in it")
    parser.add_argument("--machine", choices=machine_shares.SETTINGS, help="use the runs of machine_shares")
    parser.add_argument("--fixed", action="append", default=[])
    options = parser.parse_args()
    columns, fixed = tuple(filter(None, SETS[options.set][1::2])), tuple(options.fixed)
    data = LabelledSet.read(options.set, tuple(dict.fromkeys(columns + fixed)))
    if options.machine:
        runs = machine_shares.coded(data, options.machine, options.runs, options.keep)
    else:
        runs = queued(data, options.runs, options.codings, options.keep)
    with data.study(0) as study:
        data.add_codings(study, "Everything", "expert", data.table["label"])
        truth = coefficients(study, latest_evidence(study, codebook.variable(study)), options.set, fixed)
        rows = pd.concat(coefficients(study, known, options.set, fixed) for known in runs)
    print(summary(rows, truth[truth["method"] == CORRECTED]).round(3).to_string())


if __name__ == "__main__":
    main()
