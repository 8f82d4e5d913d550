"""The time of estimates on a large study, and the time and fit of topics beside scikit-learn's LDA.

python -m benchmarks.findings_speed [estimates] [regression] [topics] [--keep FOLDER]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import LatentDirichletAllocation
from statsmodels.discrete.discrete_model import Logit

import intercoder
from annotator.analysis.findings import laws, planning, shares
from annotator.analysis.findings.evidence import fitted_evidence, latest_evidence
from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.topics import TopicChoice, find_topics
from annotator.core import cache, codebook, codings, items, sample
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from annotator.laws import read_laws
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from db.items import column_values
from learner.topics import lda
from learner.topics.perplexity import hold_out
from learner.topics.terms import count_terms
from tests.support.datasets import DATA, read
from tests.support.harness import INTERCODER


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def command(*arguments: object) -> Callable[[], object]:
    return lambda: subprocess.run([*INTERCODER, *map(str, arguments)], check=True, capture_output=True)


def prepare(path: Path, table: pd.DataFrame) -> Variable:
    """A study with 2,000 labels and predictions, unless it is there. The model's kind does not bear on the times."""
    if not path.exists():
        with Study.creating(path) as study:
            items.add_items(study, table.drop(columns="label"), "benchmark")
            categories = tuple(map(Category, sorted(table["label"].unique())))
            codebook.save(study, Codebook("", (Variable("label", categories=categories),)))
            study.save(ClassifierSettings("naive-bayes", encoder=WORDS_ALONE))
            sample.draw(study, 2000)
            coded = table.iloc[sample.members(study) - 1]
            rows = coded.assign(item_id=coded["id"], coder="Simulated")
            codings.add_codings(study, codebook.variable(study), rows)
    with Study.open(path) as study:
        return fitted_evidence(study, codebook.variable(study)).variable


def repeated_texts(name: str, size: int) -> pd.DataFrame:
    table = read(name)[["text", "label"]].sample(size, replace=True, random_state=0).reset_index(drop=True)
    return table.assign(id=table.index.astype(str))


def estimates(path: Path, size: int = 100_000) -> None:
    table = repeated_texts("congress-bill-topics", size)
    dates = pd.Timestamp("2015-01-01") + pd.to_timedelta(table.index * 2003, unit="s")
    table = table.assign(agency=(table.index % 200).astype(str), bill=(table.index % 10_000).astype(str))
    variable = prepare(path, table.assign(date=dates.astype(str)))

    def cold(work: Callable[..., object], *arguments: object) -> Callable[[], None]:
        def run() -> None:
            with Study.open(path) as study:
                work(study, latest_evidence(study, variable), *arguments)

        return run

    def column() -> None:
        with Study.open(path) as study:
            list(column_values(study.db, items.position(study, "agency")))

    baseline = seconds(column)
    for name, work in {
        "reading one column (baseline)": column,
        "shares, 200 groups": cold(shares.with_corpus, Grouping("agency")),
        "shares, 10,000 groups": cold(shares.with_corpus, Grouping("bill")),
        "shares by month": cold(shares.with_corpus, Grouping("date", "month")),
        "plan, 200 groups": cold(planning.for_margin, 0.05, Grouping("agency")),
        "ratios, 10,000 laws": cold(laws.law_ratios, "Health", "bill"),
        "importing pandas": lambda: subprocess.run([sys.executable, "-c", "import pandas"], check=True),
        "intercoder estimate --by, csv": command("estimate", path, "--by", "agency", "--format", "csv"),
        "intercoder estimate --by, table": command("estimate", path, "--by", "agency"),
    }.items():
        took = seconds(work)
        print(f"{name:34}{took:6.2f} s{took / baseline:7.1f} x")


def regression(path: Path, size: int = 100_000) -> None:
    """A logit with 20 terms, each from a column of its own, once the predictions exist."""
    rng = np.random.default_rng(0)
    texts = repeated_texts("llm-media-bias", size)
    columns = pd.DataFrame({f"x{n}": rng.normal(size=size).round(n % 5).astype(str) for n in range(19)})
    prepare(path, texts.join(columns))

    def fresh() -> None:
        with intercoder.open(path) as study:
            study.regress("label=biased", list(columns), family="logit")

    def peer() -> None:
        Logit(texts["label"] == "biased", columns.astype(float).assign(one=1)).fit(cov_type="HC0", disp=0)

    arguments = ("regress", path, "--family", "logit", "--outcome", "label=biased", "--predictor", *columns)
    with Study.open(path) as study:
        for cached in cache.folder(study).glob("items-*"):
            cached.unlink()
    print(f"{'intercoder regress, columns not yet cached':44}{seconds(command(*arguments), 1):6.2f} s")
    print(f"{'three methods, on a freshly opened study':44}{seconds(fresh):6.2f} s")
    print(f"{'intercoder regress':44}{seconds(command(*arguments)):6.2f} s")
    print(f"{'statsmodels, one plain logit from strings':44}{seconds(peer):6.2f} s")


def topics(path: Path, size: int = 7000) -> None:
    files = sorted(
        file for folder in ("html", "formex", "akn", "text") for file in (DATA / "eu-laws" / folder).iterdir()
    )
    texts = [*read_laws(files, "provisions")["text"], *read("eu-delegation-franchino")["text"]]
    texts = [*texts, *read("eu-regulatory-statements")["text"], *read("tos-unfair-en")["text"]][:size]
    path.unlink(missing_ok=True)
    with Study.create(path) as study:
        items.add_items(study, pd.DataFrame({"id": map(str, range(len(texts))), "text": texts}), "benchmark")
        took = seconds(lambda: find_topics(study, TopicChoice(10)), 1)
    print(f"{len(texts):,} provisions: {took:.1f} s, by command {seconds(command('topics', path), 1):.1f} s")
    completion = hold_out(count_terms(texts).counts, 10, seed=1)

    def peer() -> np.ndarray:
        model = LatentDirichletAllocation(
            10, doc_topic_prior=lda.ALPHA, topic_word_prior=lda.BETA, random_state=1
        )
        counts = model.fit(completion.training).components_.T
        return (counts / counts.sum(axis=0)).astype(np.float32)

    for name, fit in {
        "Intercoder": lambda: lda.fit_topics(completion.training, 10, 1),
        "scikit-learn": peer,
    }.items():
        start, found = time.perf_counter(), fit()
        print(f"{name:14}{time.perf_counter() - start:5.1f} s, perplexity {completion.perplexity(found):.0f}")


def main() -> None:
    parts = {"estimates": estimates, "regression": regression, "topics": topics}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, help="keep the large studies in this folder for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            parts[part](Path(options.keep or folder, f"{part}.db"))


if __name__ == "__main__":
    main()
