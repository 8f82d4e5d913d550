"""From a label to a new ranking, at 1,000 labels of two classes, once the features are made."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

from annotator.core import codebook, codebook_edits, codings, items
from annotator.core.study import Study
from annotator.model.training import ranking, training, training_corpus
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from benchmarks import large_study
from benchmarks.side_by_side.peers import programs

LABELS, ROUNDS = 1000, 7


def _asreview(folder: Path, corpus: pd.DataFrame, rows: np.ndarray, relevant: np.ndarray) -> list[float]:
    pd.DataFrame({"title": corpus["text"], "abstract": ""}).to_csv(
        texts := folder / "titles.csv", index=False
    )
    (answers := folder / "answers.json").write_text(json.dumps(np.column_stack([rows, relevant]).tolist()))
    command = [programs("asreview") / "python", "-P", Path(__file__).with_name("asreview_ranking.py")]
    done = subprocess.run(
        [*command, texts, answers, str(ROUNDS)], cwd=folder, stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def _intercoder(
    path: Path, corpus: pd.DataFrame, rows: np.ndarray, relevant: np.ndarray, encoder: str
) -> list[float]:
    """What the worker does after each answer."""
    answers = pd.DataFrame(
        {"item_id": corpus["id"].to_numpy()[rows], "label": np.where(relevant, "yes", "no")}
    )
    answers = answers.assign(coder="Ann", role="expert")
    with Study.create(path) as study:
        items.add_items(study, corpus, "benchmark")
        codebook_edits.start(study, "relevant", "yes\nno")
        study.save(ClassifierSettings(encoder=encoder))
        codings.add_codings(study, codebook.variable(study), answers[:-ROUNDS])
        held, seconds = training_corpus.training_corpus(study), []
        assert not held.problem, held.problem
        training.rank(study, held)
        for number in range(LABELS, LABELS + ROUNDS):
            start = time.perf_counter()
            codings.add_codings(study, codebook.variable(study), answers[number : number + 1])
            ranking.publish(study, training.rank(study, held)[0])
            seconds.append(time.perf_counter() - start)
        return seconds


def compare(folder: Path, corpus: pd.DataFrame) -> None:
    rows = np.random.default_rng(0).choice(len(corpus), LABELS + ROUNDS, replace=False)
    relevant = (large_study.labels_by_rule(corpus["text"].iloc[rows]) == "health").astype(int)
    theirs = np.median(_asreview(folder, corpus, rows, relevant))
    print(f"label to ranking, ASReview (TF-IDF, SVM): {theirs:.2f} s", flush=True)
    for name, encoder in (("words alone", WORDS_ALONE), ("default", "")):
        ours = np.median(_intercoder(folder / f"{name}.db", corpus, rows, relevant, encoder))
        print(
            f"label to ranking, Intercoder ({name}): {ours:.2f} s; ASReview takes {theirs / ours:.1f}x",
            flush=True,
        )
