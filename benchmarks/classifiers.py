"""The papers' classifiers: `python -m benchmarks.classifiers speed|quality|chains|coverage`."""

import sys
import time

import numpy as np
import pandas as pd
import psutil

from annotator.laws import PARTS, read_laws
from learner.classifiers.presets import PAPERS, make_classifier
from learner.evaluation import metrics
from learner.evaluation.contest import run_contest
from learner.evaluation.standings import Criterion, standings
from learner.explanation.terms import fitted_terms
from learner.features.corpus import Corpus, featurize
from learner.task import Recipe, Target
from tests.support.datasets import DATA, read


def sentences() -> tuple[Corpus, np.ndarray]:
    items = read("eu-delegation-franchino")
    return featurize(items["text"]), (items["delegation"] == "1").to_numpy()


def provisions(count: int) -> tuple[Corpus, np.ndarray]:
    """Distinct EU provisions and sentences. Those without a label get one drawn from a lasso's probability."""
    coded, labels = sentences()
    laws = read_laws([DATA / "eu-laws" / folder for folder in ("html", "formex", "akn")], parts=PARTS)
    laws = laws.sort_values("part", key=lambda part: part != "enacting", kind="stable")
    others = pd.concat([read("eu-regulatory-statements")["text"], laws["text"]]).drop_duplicates()
    others = others[~others.isin(coded.texts)].tolist()[: count - len(coded)]
    chances = make_classifier("lasso").fit(coded, labels).predict_proba(featurize(others))[:, 1]
    drawn = np.random.default_rng(0).random(len(others)) < chances
    return featurize(coded.texts + others), np.r_[labels, drawn]


def contest(corpus: Corpus, labels: np.ndarray) -> pd.DataFrame:
    target = Target(np.arange(len(labels)), np.c_[~labels, labels])
    entries = run_contest(corpus, target, [Recipe(name) for name in PAPERS], seed=1)
    found = {entry.recipe.classifier: entry.probabilities for entry in entries}
    table = standings(target.y, found, Criterion(category=1)).set_index("classifier")
    table["auc"] = pd.Series({name: metrics.auc(labels, p[:, 1]) for name, p in found.items()})
    table["calibration"] = pd.Series(
        {name: metrics.calibration_error(target.y, p) for name, p in found.items()}
    )
    table["seconds"] = pd.Series({entry.recipe.classifier: entry.seconds for entry in entries})
    return table


def speed() -> None:
    corpus, labels = provisions(7000)
    print(f"{len(corpus)} provisions of {np.mean([len(text.split()) for text in corpus.texts]):.0f} words")
    started = time.process_time()
    make_classifier("random-forest").fit(corpus, labels)
    baseline = time.process_time() - started
    started, cpu = time.perf_counter(), time.process_time()
    table = contest(corpus, labels)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(table["seconds"].round(1).to_string())
    print(f"contest {seconds:.0f} s with {cpu:.0f} s of CPU, {cpu / baseline:.0f} x one fit of the forest")
    print(f"memory at the end {psutil.Process().memory_info().rss / 1e6:.0f} MB")


def quality() -> None:
    tweets = read("agency-tweets-reputation")
    for task in (sentences(), (featurize(tweets["text"]), (tweets["label"] == "moral").to_numpy())):
        print(f"{len(task[1])} items\n{contest(*task).round(3).to_string()}")


def chains() -> None:
    for name in ("horseshoe", "bayesian-lasso"):
        started = time.process_time()
        terms = fitted_terms(*sentences(), name, {}, seed=1)
        r_hat = terms.table["r_hat"]
        print(
            f"{name}: {len(r_hat)} terms, R-hat median {r_hat.median():.3f}, largest {r_hat.max():.3f}, "
            f"global scale {terms.global_r_hat:.3f}, {time.process_time() - started:.0f} s of CPU"
        )


def coverage(samples: int = 500) -> None:
    """How often the 95% intervals hold the score of a fixed classifier in a simulated corpus."""
    rng = np.random.default_rng(0)
    rows = {}
    for shares in ([0.7, 0.3], [0.95, 0.05], [0.4, 0.3, 0.15, 0.1, 0.05]):
        p = rng.dirichlet(np.array(shares) * 0.6, 50_000)
        truth = rng.multinomial(1, p).astype(bool)
        names = [str(k) for k in range(len(shares))]
        true = metrics.scores(truth, p, names)["value"]
        for size, unequal in ((50, False), (200, False), (200, True)):
            weights = np.where(unequal & (p.max(axis=1) > 0.8), 4.0, 1.0)
            held = []
            for _ in range(samples):
                drawn = np.flatnonzero(rng.random(len(p)) < size / weights / (1 / weights).sum())
                found = metrics.scores(truth[drawn], p[drawn], names, weights=weights[drawn])
                held.append(
                    true.between(found["low"], found["high"]).astype(float).where(found["low"].notna())
                )
            rates = pd.DataFrame(held).mean().groupby(found["statistic"], sort=False).min().dropna()
            rows[f"{len(shares)} categories, rarest {shares[-1]}, n={size}, unequal={unequal}"] = rates
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    {"speed": speed, "quality": quality, "chains": chains, "coverage": coverage}[sys.argv[1]]()
