"""Dawid-Skene against crowd-kit's: speed and result. Needs `pip install crowd-kit`, in an environment of its own."""

import time
import warnings
from collections.abc import Callable

import pandas as pd
from crowdkit.aggregation import DawidSkene

from learner.aggregation.dawid_skene import dawid_skene, fit
from tests.support.datasets import read


def fastest(run: Callable[[], pd.DataFrame]) -> tuple[float, pd.DataFrame]:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def main() -> None:
    warnings.simplefilter("ignore")
    table = read("coders-manifesto-immigration", "codings.csv").query("role == 'crowd'")
    ours = table.rename(columns={"item_id": "item"})
    theirs = table.rename(columns={"item_id": "task", "coder": "worker"})
    peer = DawidSkene()
    baseline, expected = fastest(lambda: peer.fit_predict_proba(theirs))
    rounds = len(peer.loss_history_)
    print(f"crowd-kit, defaults: {baseline * 1000:.0f} ms, {rounds} rounds, {len(table):,} codings")
    runs = {
        "published model, as many rounds": lambda: (
            fit(ours, shrinkage=0, rounds=rounds, tolerance=0).posteriors
        ),
        "defaults, to convergence": lambda: dawid_skene(ours),
    }
    for name, run in runs.items():
        seconds, found = fastest(run)
        aligned = expected.reindex_like(found)
        print(
            f"{name}: {seconds * 1000:.0f} ms, {baseline / seconds:.1f} times as fast, "
            f"same label on {(found.idxmax(axis=1) == aligned.idxmax(axis=1)).mean():.2%} of items, "
            f"largest gap in a posterior {(found - aligned).abs().max(axis=None):.1e}"
        )


if __name__ == "__main__":
    main()
