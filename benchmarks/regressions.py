"""Bias and coverage of regression coefficients, through the real queue and learner on fully labelled sets.

python -m benchmarks.regressions llm-media-bias|state-of-the-union-topics [--runs 300] [--keep FOLDER]
"""

import argparse
import functools
from pathlib import Path

import pandas as pd

from annotator.analysis.findings.evidence import fitted_evidence
from annotator.analysis.regression.model_frame import INTERCEPT
from annotator.analysis.regression.regress import CORRECTED, regress
from annotator.analysis.regression.specification import FAMILIES, Specification
from annotator.common.errors import UserError
from annotator.core.study import Study
from benchmarks.coded_study import LabelledSet, repeated

# The category, the column, the value of it that is the outcome when the category is the predictor, the cluster.
SETS = {
    "llm-media-bias": ("label=biased", "outlet_leaning", "right", None),
    "state-of-the-union-topics": ("label=Macroeconomics", "party", "R", "year"),
}


def coefficients(study: Study, name: str) -> pd.DataFrame:
    """The category as outcome and as predictor, in both families. A refused regression has no figures."""
    category, column, value, cluster = SETS[name]
    tables = []
    for role, outcome, predictor in (
        ("outcome", category, column),
        ("predictor", f"{column}={value}", category),
    ):
        for family in FAMILIES:
            try:
                asked = Specification(outcome, (predictor,), family, cluster)
                found = regress(study, asked, functools.partial(fitted_evidence, study))
            except UserError:
                continue
            rows = found.rows[found.rows["term"] != INTERCEPT]
            tables.append(rows.assign(role=role, family=family, labels=len(found.frame.data.answered)))
    return pd.concat(tables)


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
    options = parser.parse_args()
    data = LabelledSet.read(options.set, tuple(filter(None, SETS[options.set][1::2])))
    with data.study(0) as study:
        data.add_codings(study, "Everything", "expert", data.table["label"])
        truth = coefficients(study, options.set).query(f"method == '{CORRECTED}'")

    def run(seed: int) -> pd.DataFrame:
        with data.study(seed) as study:
            # As in a new study, the first items are all random: there is no ranking yet.
            data.code(study, options.codings // 2, ranked=False, batch=options.codings)
            data.code(study, options.codings // 2, batch=options.codings)
            return coefficients(study, options.set)

    print(summary(repeated(run, options.runs, options.keep), truth).round(3).to_string())


if __name__ == "__main__":
    main()
