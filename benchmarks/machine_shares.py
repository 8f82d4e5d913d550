"""What a machine's answers are worth for a share, and whether a bad machine can break its interval.

python -m benchmarks.machine_shares [--runs 300] [--setting NAME]... [--keep FOLDER]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from ppi_py import ppi_mean_ci

from annotator.analysis.findings import planning
from annotator.analysis.findings.charts import selected
from annotator.analysis.findings.evidence import VariableEvidence, fitted_evidence
from annotator.analysis.findings.shares import CORRECTED, shares
from annotator.core import codebook, sample
from annotator.core.study import Study
from benchmarks.coded_study import LabelledSet, repeated
from tests.support.datasets import read

SET, CATEGORY, LABELS, FIRST = "llm-media-bias", "biased", 200, 50
SETTINGS = ("gpt-4", "aimed", "biased", "useless", "sample-only")


def machine_labels(data: LabelledSet) -> dict[str, pd.Series]:
    """`biased` is gpt-4, except that it calls every sentence of a right-leaning outlet biased."""
    answers = read(SET, "machine.csv").pivot(index="item_id", columns="coder", values="label")
    answers = answers.loc[data.table["id"]].set_axis(data.table.index)
    leaning = answers["gpt-4"].mask(data.table["outlet_leaning"] == "right", CATEGORY)
    return dict.fromkeys(SETTINGS, answers["gpt-4"]) | {"biased": leaning, "useless": answers["falcon-7b"]}


def coded(data: LabelledSet, setting: str, runs: int, keep: Path | None) -> Iterator[VariableEvidence]:
    """Runs of 200 labels of the random sample and no others. An aimed sample starts with 50 drawn evenly."""
    machine, first = machine_labels(data)[setting], FIRST if setting == "aimed" else LABELS

    def run(seed: int) -> VariableEvidence:
        with data.study(seed) as study:
            variable = codebook.variable(study)
            sample.draw(study, first)
            given = machine[sample.members(study)] if setting == "sample-only" else machine
            data.add_codings(study, "Machine", "model", given)
            data.code(study, first, ranked=False, batch=first)
            if more := LABELS - first:
                planning.draw(study, planning.for_number(study, fitted_evidence(study, variable), more))
                data.code(study, more, ranked=False, batch=more)
            return fitted_evidence(study, variable)

    return repeated(run, runs, keep and keep / data.name / setting)


def estimates(data: LabelledSet, study: Study, setting: str, runs: int, keep: Path | None) -> Iterator[dict]:
    """Intercoder's share in each run and, with gpt-4, ppi-python's from the same sample."""
    truth = (data.table["label"] == CATEGORY).to_numpy(float)
    said = (machine_labels(data)[setting] == CATEGORY).to_numpy(float)
    for known in coded(data, setting, runs, keep):
        row = selected(shares(study, known), [CORRECTED], CATEGORY).iloc[0]
        variance = design_variance(known.evidence.probabilities[:, known.column(CATEGORY)], known, truth)
        yield dict(row) | {"setting": setting, "variance": variance, "used": 100 * len(known.machines)}
        if setting == "gpt-4":
            rows = known.evidence.sampled
            low, high = np.ravel(ppi_mean_ci(truth[rows], said[rows], said[~rows], alpha=0.05))
            best = np.polyfit(said, truth, 1)[0] * said  # with the weight that its tuning aims at
            limits = {"share": (low + high) / 2, "low": low, "high": high, "labels": LABELS}
            yield limits | {"setting": "ppi-python", "variance": design_variance(best, known, truth)}


def design_variance(predicted: np.ndarray, known: VariableEvidence, truth: np.ndarray) -> float:
    """The share's variance over samples of this design, given these predictions. It needs every true label."""
    chances = known.evidence.inclusion
    errors = pd.Series(truth - predicted)
    return float(
        (1 / chances - 1) @ (errors - errors.groupby(chances).transform("mean")) ** 2 / len(truth) ** 2
    )


def summary(rows: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """Worth is the variance of 200 random labels alone, over the squared error or over the design variance."""
    alone = truth.var() * (1 / LABELS - 1 / len(truth))
    error = rows["share"] - truth.mean()
    covered = (rows["low"] <= truth.mean()) & (truth.mean() <= rows["high"])
    rows = rows.assign(
        error=100 * error, square=error**2, covered=100 * covered, width=100 * (rows["high"] - rows["low"])
    )
    found = rows.groupby("setting", sort=False).agg(
        runs=("error", "size"),
        labels=("labels", "mean"),
        machine_used=("used", "mean"),
        bias=("error", "mean"),
        noise=("error", "sem"),
        coverage=("covered", "mean"),
        width=("width", "mean"),
        worth_by_error=("square", "mean"),
        worth_by_design=("variance", "mean"),
    )
    return found.assign(**{name: alone / found[name] for name in ("worth_by_error", "worth_by_design")})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--setting", action="append", choices=SETTINGS)
    parser.add_argument("--keep", type=Path, help="keep each run in this folder, and go on from those in it")
    options = parser.parse_args()
    data = LabelledSet.read(SET, ("outlet_leaning",))
    with data.study(0) as study:
        rows = pd.DataFrame(
            row
            for setting in options.setting or SETTINGS
            for row in estimates(data, study, setting, options.runs, options.keep)
        )
    print(summary(rows, (data.table["label"] == CATEGORY).astype(float)).round(2).to_string())


if __name__ == "__main__":
    main()
