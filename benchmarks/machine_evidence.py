"""Macro-F1 with a machine's answers as evidence, beside the machine alone and the labels alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.labelled_sets import BIAS, SEEDS, SMALL, curve, labelled, prepared, results
from learner.evaluation.metrics import macro_f1
from learner.machines import machines_of
from learner.simulation import held_out

SIX = ("gpt-4", "gpt-3.5", "zephyr-7b", "mistral-7b", "flan-t5-xl", "falcon-7b")
MACHINES = {
    BIAS: ["gpt-4", "gpt-3.5", "falcon-7b", "all six"],
    **dict.fromkeys(SMALL, ["gpt-3.5", "flan-ul2"]),
}


def together(machine: str, name: str) -> Iterator[dict]:
    machines = {"no machine": (), "all six": SIX}.get(machine, (machine,))
    last = 300 if name in SMALL else 600 if machine in ("no machine", "gpt-4") else 200
    return curve(*prepared(name, machines=machines), (60, 100, 200, last))


def alone(machine: str, name: str) -> float:
    """On the same test texts. Where it gave no answer, it is not scored."""
    texts = labelled(name, machines=(machine,))
    given, tests = texts.machines[0], (held_out(texts.table["text"].tolist(), seed) for seed in SEEDS)
    return float(
        np.mean([macro_f1(texts.y[given.rows[t[given.rows]]], given.y[t[given.rows]]) for t in tests])
    )


def on_the_pool_only(name: str) -> Iterator[dict]:
    (corpus, truth), given = prepared(name), labelled(name, machines=("gpt-4",)).machines[0]
    for seed in SEEDS:
        kept = ~held_out(corpus.texts, seed)[given.rows]
        machines = machines_of(corpus, [replace(given, rows=given.rows[kept], y=given.y[kept])])
        yield from curve(
            corpus, replace(truth, machines=[*machines, *truth.machines]), (60, 100, 200), [seed]
        )


def main() -> None:
    for name, machines in MACHINES.items():
        runs = [results(each, name, partial(together, each)) for each in ("no machine", *machines)]
        runs += [results("gpt-4, on the pool only", name, on_the_pool_only)] if name == BIAS else []
        table = pd.concat(runs).pivot_table("macro_f1", "learner", "labels", sort=False)
        table["alone"] = pd.Series({each: alone(each, name) for each in machines if each != "all six"})
        print(f"{name}\n{table.round(3).to_string()}\n", flush=True)


if __name__ == "__main__":
    main()
