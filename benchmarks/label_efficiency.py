"""Labels that the default learner needs to match small-text and the reputation paper's recipe.

Curves are cached in the temporary folder. Name learners to run them afresh:
`python -m benchmarks.label_efficiency default`. A rival that is neither installed nor cached is left out.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.labelled_sets import (
    HELD_OUT,
    SEEDS,
    TUNED,
    curve,
    labelled,
    prepared,
    released_curve,
    results,
)
from learner.evaluation.metrics import macro_f1
from learner.features.checkpoints import MULTILINGUAL, QUICK
from learner.features.encoder import load_encoder
from learner.simulation import PAPER, held_out

BUDGET = 600
SHIPPED = ["paper", "small-text svm", "small-text minilm"]
WEIGHTED = ["small-text svm, weighted", "small-text minilm, weighted"]
SETFIT, RELEASED = "small-text setfit", "0.1.0"
MARKS = (60, 100, 140, 200, 300, BUDGET)


def curves(learner: str, name: str) -> Iterator[dict]:
    if learner == "default":
        return curve(*prepared(name), MARKS)
    if learner == RELEASED:
        return released_curve(name, MARKS)
    if learner == "paper":
        return curve(*prepared(name, "none"), [BUDGET], recipe=PAPER)
    return small_text_scores(learner, name)


def small_text_scores(learner: str, name: str) -> Iterator[dict]:
    """Tuning SetFit after every batch would take a day. So it is tuned once, on one split, with the labels that
    the weighted MiniLM learner picked."""
    from benchmarks import small_text_peer

    texts, labels = (known := labelled(name)).table["text"].tolist(), known.y.argmax(axis=1)
    picker = WEIGHTED[1] if learner == SETFIT else learner
    embeddings = load_encoder(QUICK.name).encode(texts * ("minilm" in picker))[:, : QUICK.layer_width]
    x = small_text_peer.features(picker, texts, embeddings)
    for seed in SEEDS[:1] if learner == SETFIT else SEEDS:
        np.random.seed(seed)
        test = held_out(texts, seed)
        picked, guess = small_text_peer.learn(picker, x, labels, test, BUDGET)
        if learner == SETFIT:
            model = MULTILINGUAL if name.endswith("-de") else QUICK
            guess = small_text_peer.setfit(model.name, texts, labels, picked, test)
        yield {"seed": seed, "labels": BUDGET, "macro_f1": macro_f1(labels[test], guess)}


def mean_curves(learner: str) -> pd.DataFrame:
    """Sets by numbers of labels."""
    sets = HELD_OUT if learner == SETFIT else TUNED + HELD_OUT
    runs = pd.concat([results(learner, name, partial(curves, learner)) for name in sets])
    return runs.pivot_table("macro_f1", "set", "labels", sort=False)


def with_means(table: pd.DataFrame) -> pd.DataFrame:
    parts = {"tuned": TUNED, "held out": HELD_OUT, "all": TUNED + HELD_OUT}
    means = {part: table.loc[list(sets)].mean(skipna=False) for part, sets in parts.items()}
    return pd.concat([table, pd.DataFrame(means).T])


def main() -> None:
    ours = with_means(mean_curves("default"))
    print(f"The default learner\n{ours.round(3).to_string()}")
    print(f"\nRelease 0.1.0\n{with_means(mean_curves(RELEASED)).round(3).to_string()}")
    final = pd.DataFrame(index=list(TUNED + HELD_OUT))
    for learner in [*SHIPPED, *WEIGHTED, SETFIT]:
        with suppress(ImportError):
            final[learner] = mean_curves(learner)[BUDGET]
    best = {"best": final.filter(SHIPPED).max(axis=1), "best of all": final.max(axis=1)}
    rivals = with_means(final.assign(**best))
    print(f"\nThe rivals at {BUDGET} labels\n{rivals.round(3).to_string()}")
    for part in ("all", "held out"):
        needed = np.interp(rivals.loc[part], ours.loc[part], ours.columns, left=np.nan, right=np.nan)
        print(f"Labels to match, {part}:", dict(zip(rivals, needed.round().tolist(), strict=True)))


if __name__ == "__main__":
    main()
