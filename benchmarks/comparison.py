"""Experts against the crowd on the two public sets that have both."""

import tempfile
from pathlib import Path

from annotator.analysis.agreement import comparison, conclusion, experiment, reliability
from annotator.core import codebook
from benchmarks.coder_studies import public_study

RUNS = {
    "agency-tweets-reputation": ("moral", ["default", "xgboost"]),
    "coders-media-bias": ("biased", ["default"]),
}


def main() -> None:
    for name, (category, learners) in RUNS.items():
        with tempfile.TemporaryDirectory() as folder, public_study(name, Path(folder)) as study:
            where = study, codebook.variable(study), "imported"
            scores = comparison.against_experts(*where)
            tables = [
                reliability.headline(study),
                comparison.pairwise(*where).query(f"category in ('', '{category}')"),
                scores[(scores["role"] == "group") | scores["coder"].str.startswith("crowd_")].query(
                    f"category in ('', '{category}')"
                ),
                comparison.pooling(*where),
            ]
            print(f"\n# {name}", *(table.round(3).to_string(index=False) for table in tables), sep="\n\n")
            print(conclusion.conclusion(*where))
            for learner in learners:
                trained = experiment.run(*where, experiment.ExperimentOptions(category, learner))
                print(f"\n## {trained.learner}, {trained.items} items")
                print(trained.scores.query("statistic in ('f1', 'auc')").round(3).to_string(index=False))
                print(experiment.side_by_side(trained.terms).head(5).to_string())
                print(conclusion.of_experiment(trained))


if __name__ == "__main__":
    main()
