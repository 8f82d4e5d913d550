"""The labelled sets of the learner's benchmarks, read as `intercoder simulate` reads a file."""

import io
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from annotator.analysis.simulation import curves
from annotator.analysis.simulation.labelled import LabelledFile, LabelledTexts, of_file
from benchmarks import first_release
from learner.cycle import Recipe, Target
from learner.features.corpus import Corpus
from learner.simulation import held_out, replay, tested
from tests.support.datasets import read

TUNED = (
    "congress-bill-topics",
    "court-sentence-roles",
    "eu-delegation-franchino",
    "tos-unfair-en",
    "tweets-refugees-de",
)
HELD_OUT = ("eu-regulatory-statements", "tos-unfair-de", "tweets-stance")
BIAS, SPEECHES = "llm-media-bias", "state-of-the-union-topics"
SMALL = ("stance", "politeness", "discourse")  # the parts of llm-small-sets
TONE = (BIAS, *SMALL, "coders-ep-coal-debate")
SEEDS = range(5)
MAX_TEXTS = 5000
CACHE = Path(tempfile.gettempdir()) / "intercoder-benchmarks"


def table(name: str) -> pd.DataFrame:
    """A set's rows in a fixed random order, with a column for each machine that has answered them."""
    folder, prefix = ("llm-small-sets", f"{name}-") if name in SMALL else (name, "")
    rows = read(folder, f"{prefix}items.csv")
    if name in (BIAS, *SMALL):
        answers = read(folder, f"{prefix}machine.csv").pivot(index="item_id", columns="coder", values="label")
        rows = rows.join(answers, on="id").fillna("")
    rows = rows.assign(label=rows["delegation"]) if "delegation" in rows else rows[rows["label"] != "tie"]
    return rows.sample(len(rows) if name == SPEECHES else min(MAX_TEXTS, len(rows)), random_state=0)


def labelled(name: str, **columns: Any) -> LabelledTexts:
    """Its codebook is the bare names of its categories. `columns` are fields of `LabelledFile`."""
    with tempfile.TemporaryDirectory() as folder:
        table(name).to_csv(path := Path(folder, f"{name}.csv"), index=False)
        return of_file(LabelledFile(path, **columns))


def prepared(name: str, encoder: str = "", **columns: Any) -> tuple[Corpus, Target]:
    corpus, truth, problem = curves.prepare(labelled(name, **columns), encoder)
    if problem:
        sys.exit(problem)
    return corpus, truth


def curve(
    corpus: Corpus,
    truth: Target,
    marks: Iterable[int],
    seeds: Iterable[int] = SEEDS,
    recipe: Recipe | None = None,
) -> Iterator[dict]:
    """The rows of `intercoder simulate`, at these numbers of labels only."""
    recipe = recipe or Recipe()
    for seed in seeds:
        test = held_out(corpus.texts, seed)
        for target in replay(corpus, truth.subset(~test), recipe, seed, max(marks)):
            if len(target.rows) in marks:
                yield {"seed": seed, **tested(corpus, target, truth.subset(test), recipe, seed)}


def released_curve(name: str, marks: Sequence[int]) -> Iterator[dict]:
    """The same from the command of release 0.1.0, which makes the same splits."""
    table(name)[["text", "label"]].to_csv(path := cached(f"{name}.csv"), index=False)
    options = "--budget", max(marks), "--seeds", len(SEEDS), "--format", "csv"
    rows = pd.read_csv(io.BytesIO(first_release.run("-m", "annotator.cli", "simulate", path, *options)))
    yield from rows[rows["labels"].isin(marks)].to_dict("records")


def results(learner: str, name: str, rows: Callable[[str], Iterable[dict]]) -> pd.DataFrame:
    """`rows(name)`, from the cache unless the command line names the learner."""
    path = cached(f"{name}-{learner}.csv")
    if learner in sys.argv[1:] or not path.exists():
        pd.DataFrame(rows(name)).to_csv(path, index=False)
    return pd.read_csv(path).assign(learner=learner, set=name)


def cached(file: str) -> Path:
    CACHE.mkdir(exist_ok=True)
    return CACHE / file
