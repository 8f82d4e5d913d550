"""Labels that the default learner needs to match small-text and the reputation paper's recipe.

Curves are cached in the temporary folder. Name learners to run them afresh:
`python -m benchmarks.label_efficiency default`. Without small-text installed, its learners are left out.
"""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from benchmarks.labelled_sets import HELD_OUT, SEEDS, TUNED, curve, labelled, prepared, results
from learner.features.checkpoints import QUICK
from learner.features.encoder import load_encoder
from learner.simulation import PAPER, held_out

BUDGET = 600
SHIPPED = ["paper", "small-text svm", "small-text minilm"]
WEIGHTED = ["small-text svm, weighted", "small-text minilm, weighted"]
MARKS = (60, 100, 140, 200, 300, BUDGET)


def curves(learner: str, name: str) -> Iterator[dict]:
    if learner == "default":
        yield from curve(*prepared(name), MARKS)
    elif learner == "paper":
        yield from curve(*prepared(name, "none"), [BUDGET], recipe=PAPER)
    else:
        from benchmarks import small_text_peer

        texts, y = (known := labelled(name)).table["text"].tolist(), known.y
        embeddings = load_encoder(QUICK.name).encode(texts * ("minilm" in learner))[:, : QUICK.layer_width]
        x = small_text_peer.features(learner, texts, embeddings)
        for seed in SEEDS:
            for row in small_text_peer.curve(learner, x, y, held_out(texts, seed), seed, BUDGET):
                yield {"seed": seed, **row}


def mean_curves(learner: str) -> pd.DataFrame:
    """Sets by numbers of labels."""
    runs = pd.concat([results(learner, name, partial(curves, learner)) for name in HELD_OUT + TUNED])
    return runs.pivot_table("macro_f1", "set", "labels", sort=False)


def with_means(table: pd.DataFrame) -> pd.DataFrame:
    parts = {"tuned": TUNED, "held out": HELD_OUT, "all": TUNED + HELD_OUT}
    return pd.concat(
        [table, pd.DataFrame({part: table.loc[list(sets)].mean() for part, sets in parts.items()}).T]
    )


def main() -> None:
    ours = with_means(mean_curves("default"))
    print(f"The default learner\n{ours.round(3).to_string()}")
    if not find_spec("small_text"):
        return
    final = pd.DataFrame({learner: mean_curves(learner)[BUDGET] for learner in SHIPPED + WEIGHTED})
    best = {"paper": final["paper"], "best": final[SHIPPED].max(axis=1), "best weighted": final.max(axis=1)}
    rivals = with_means(pd.DataFrame(best))
    print(f"\nThe rivals at {BUDGET} labels\n{rivals.round(3).to_string()}")
    for part in ("all", "held out"):
        needed = np.interp(rivals.loc[part], ours.loc[part], ours.columns, left=np.nan, right=np.nan)
        print(f"Labels to match, {part}:", dict(zip(rivals, needed.round().tolist(), strict=True)))


if __name__ == "__main__":
    main()
