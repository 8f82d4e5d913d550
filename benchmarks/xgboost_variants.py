"""Is the reputation paper's recipe, as built here, a weak baseline? Variants of it on that paper's tweets."""

import numpy as np
import pandas as pd
import xgboost
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.utils.class_weight import compute_sample_weight

from learner.classifiers.boosting import XGBoostClassifier
from learner.features.corpus import featurize
from tests.support.datasets import read

tweets = read("agency-tweets-reputation")
corpus, moral = featurize(tweets["text"].tolist()), (tweets["label"] == "moral").to_numpy()
rows = []
for seed in range(30):
    train, test = train_test_split(np.arange(len(moral)), test_size=0.3, stratify=moral, random_state=seed)
    preset = XGBoostClassifier(seed=seed).fit(corpus[train], moral[train])
    known, unseen = (preset.counts_.transform(corpus[part].texts).toarray() for part in (train, test))
    data = xgboost.DMatrix(known, moral[train], weight=compute_sample_weight("balanced", moral[train]))
    variants = {
        "rounds by lowest error": (1 + int(np.argmin([error for _, error, _ in preset.history_])), {}),
        "100 rounds": (100, {}),
        "100 rounds, no least weight for a leaf": (100, {"min_child_weight": 0}),
    }
    guesses = {"the preset": preset.predict(corpus[test])}
    for name, (rounds, changes) in variants.items():
        parameters = {"objective": "binary:logistic", "tree_method": "exact", "nthread": 1} | changes
        guesses[name] = xgboost.train(parameters, data, rounds).inplace_predict(unseen) > 0.5
    for name, guess in guesses.items():
        rows.append((name, f1_score(moral[test], guess), accuracy_score(moral[test], guess)))
table = pd.DataFrame(rows, columns=["variant", "f1", "accuracy"])
print(table.groupby("variant", sort=False).agg(["mean", "sem"]).round(3))
