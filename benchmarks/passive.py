"""F1 on the two papers' own tasks, with random splits and no choice of what to label."""

import sys

import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from benchmarks.labelled_sets import prepared
from learner.crossfit import cross_fit
from learner.cycle import Recipe
from learner.evaluation.metrics import decide, expected_shares
from learner.scorer import predicted
from learner.simulation import PAPER

TASKS = [
    ("agency-tweets-reputation", "moral", 0.3, 30, PAPER),
    ("eu-delegation-franchino", "1", 0.25, 10, Recipe("random-forest")),
]

for name, category, share, splits, paper in [task for task in TASKS if task[0] in sys.argv[1:]] or TASKS:
    corpus, truth = prepared(name)
    column, rows = list(truth.descriptions).index(f"{category}."), []
    y = truth.y[:, column]
    for seed in range(splits):
        train, test = train_test_split(truth.rows, test_size=share, stratify=y, random_state=seed)
        p = cross_fit(corpus, truth.subset(train), Recipe(), seed)
        guesses = {
            "paper": predicted(corpus, truth.subset(train), test, paper, seed)[:, column],
            "likeliest": decide(p[test])[:, column],
            "exported": decide(p[test], shares=expected_shares(p))[:, column],
        }
        rows += [
            (rule, f1_score(y[test], flags), (y[test] == flags).mean()) for rule, flags in guesses.items()
        ]
    table = pd.DataFrame(rows, columns=["rule", "f1", "accuracy"]).groupby("rule", sort=False)
    print(f"{name}, {splits} splits\n{table.agg(['mean', 'sem']).round(3)}")
