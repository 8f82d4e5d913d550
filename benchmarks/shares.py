"""Bias, coverage and width of shares, through the real queue and learner on fully labelled sets.

python -m benchmarks.shares SET [--by COLUMN] [--runs 300] [--codings 400] [--stratified N] [--keep FOLDER]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence, fitted_evidence
from annotator.analysis.findings.grouping import ALL, EMPTY, Grouping
from annotator.analysis.findings.shares import CORRECTED, LABELS_ONLY, with_corpus
from annotator.core import codebook, labels, sample
from benchmarks.coded_study import LabelledSet, repeated


def queued(data: LabelledSet, runs: int, codings: int, keep: Path | None) -> Iterator[VariableEvidence]:
    """Half of the codings are random, as in a new study that has no ranking yet. Then the classifier picks too."""

    def run(seed: int) -> VariableEvidence:
        with data.study(seed) as study:
            data.code(study, codings // 2, ranked=False, batch=codings)
            data.code(study, codings // 2, batch=codings)
            return fitted_evidence(study, codebook.variable(study))

    return repeated(run, runs, keep and keep / data.name / f"queue-{codings}")


def topped_up(data: LabelledSet, seed: int, known: VariableEvidence, size: int) -> VariableEvidence:
    """The same run once each group's sample is filled up to `size` and coded, before the classifier is fitted again."""
    with data.study(seed) as study:
        sample.draw(study, int(known.evidence.sampled.sum()))
        have = data.table["group"].loc[sample.members(study)].value_counts()
        strata = data.table.groupby("group").groups
        more = [max(size - have.get(name, 0), 0) for name in strata]
        sample.draw_from_strata(study, list(strata.values()), more, "group")
        sampled, chances = known.items.isin(sample.members(study)), sample.inclusion_probabilities(study)
    labelled = sampled | known.evidence.labelled
    given = labels.indicators(known.variable, data.table["label"].where(labelled))
    return replace(
        known,
        evidence=replace(
            known.evidence, labels=given, labelled=labelled, sampled=sampled, inclusion=chances.to_numpy()
        ),
    )


def scored(rows: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Estimates beside the truth. A group without an estimate has only bounds, and is not counted as covered."""
    truth = pd.get_dummies(table["label"]).groupby(table["group"]).mean()
    truth.loc[ALL] = pd.get_dummies(table["label"]).mean()
    rows = rows.dropna(subset="share").join(truth.stack().rename("truth"), on=["group", "category"])
    return rows.assign(
        level=rows["group"].eq(ALL).map({True: "corpus", False: "groups"}),
        error=100 * (rows["share"] - rows["truth"]),
        covered=100 * rows["truth"].between(rows["low"] - 1e-9, rows["high"] + 1e-9),
        width=100 * (rows["high"] - rows["low"]),
    )


def by_category(rows: pd.DataFrame) -> pd.DataFrame:
    cells = rows.assign(square=rows["error"] ** 2).groupby(["stage", "level", "method", "category"])
    return cells[["truth", "labels", "error", "square", "covered", "width", "extra_codings"]].mean()


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    """`worth` is the labels-only squared error over the method's, less 1, for the median category."""
    cells, keys = by_category(rows), ["stage", "level", "method"]
    worth = cells["square"].xs(LABELS_ONLY, level="method").rdiv(cells["square"]).rdiv(1) - 1
    each_group = rows.groupby([*keys, "group"])["covered"].mean()
    return pd.DataFrame(
        {
            "labels": cells["labels"].groupby(keys).mean(),
            "largest bias": cells["error"].abs().groupby(keys).max(),
            "coverage": cells["covered"].groupby(keys).mean(),
            "worst category": cells["covered"].groupby(keys).min(),
            "worst group": each_group.groupby(keys).min(),
            "width": cells["width"].groupby(keys).mean(),
            "worth": worth.groupby(keys).median(),
            "claimed worth": (cells["extra_codings"].astype(float) / cells["labels"]).groupby(keys).median(),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("--by", default="group")
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--codings", type=int, default=400)
    parser.add_argument(
        "--stratified", type=int, default=0, help="then fill each group's sample up to this size"
    )
    parser.add_argument("--keep", type=Path, help="keep each run in this folder, and go on from those in it")
    options = parser.parse_args()
    data = LabelledSet.read(options.set, (options.by,))
    data.table["group"] = data.table[options.by].str.strip().replace("", EMPTY)
    with data.study(0) as study:
        tables = []
        for seed, known in enumerate(queued(data, options.runs, options.codings, options.keep), 1):
            tables.append(with_corpus(study, known, Grouping("group")).assign(stage="queue"))
            if options.stratified:
                known = topped_up(data, seed, known, options.stratified)
                tables.append(with_corpus(study, known, Grouping("group")).assign(stage="stratified"))
    rows = scored(pd.concat(tables), data.table)
    print(summary(rows).round(2).to_string())
    corpus = by_category(rows).xs(("queue", "corpus", CORRECTED))
    print(corpus[["truth", "error", "covered", "width"]].round(3).to_string())


if __name__ == "__main__":
    main()
