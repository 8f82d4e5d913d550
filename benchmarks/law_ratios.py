"""How often the model-based intervals of a law's ratios hold, on sets whose documents are fully labelled.

python -m benchmarks.law_ratios SET CATEGORY... [--runs 20] [--codings 200 600]
"""

import argparse

import pandas as pd

from annotator.analysis.findings.evidence import fitted_evidence
from annotator.analysis.findings.laws import law_ratios
from annotator.core import codebook
from annotator.core.study import Study
from benchmarks.coded_study import LabelledSet


def measure(data: LabelledSet, study: Study, category: str) -> dict[str, float]:
    known = fitted_evidence(study, codebook.variable(study))
    laws = law_ratios(study, known, category, "group").set_index("law")
    positive = data.table["label"] == category
    flagged = known.decisions()[:, known.column(category)]
    truth, rightly = (
        hits.groupby(data.table["group"]).mean()[laws.index] for hits in (positive, positive & flagged)
    )
    return {
        "ratio covered": 100
        * truth.between(laws["expected_low"] - 1e-9, laws["expected_high"] + 1e-9).mean(),
        "ratio width": 100 * (laws["expected_high"] - laws["expected_low"]).mean(),
        "PDR covered": 100 * rightly.between(laws["pdr_low"] - 1e-9, laws["pdr_high"] + 1e-9).mean(),
        "PDR width": 100 * (laws["pdr_high"] - laws["pdr_low"]).mean(),
        "expected bias": 100 * (laws["expected_ratio"] - truth).mean(),
        "predicted bias": 100 * (laws["predicted_ratio"] - truth).mean(),
        "r of predicted": laws["predicted_ratio"].corr(truth),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("categories", nargs="+")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--codings", type=int, nargs="+", default=[200, 600])
    options = parser.parse_args()
    data, rows = LabelledSet.read(options.set), []
    for seed in range(1, options.runs + 1):
        with data.study(seed) as study:
            for done, codings in zip([0, *options.codings], options.codings, strict=False):
                data.code(study, codings - done)
                for category in options.categories:
                    rows.append({"category": category, "codings": codings} | measure(data, study, category))
    cells = pd.DataFrame(rows).groupby(["category", "codings"])
    print(cells.mean().assign(**{"worst run": cells["ratio covered"].min()}).round(2).to_string())


if __name__ == "__main__":
    main()
