"""Fine-tuning against the default classifier: `python -m benchmarks.fine_tuning SET [MODEL...]`.

Each MODEL is tuned once, on up to 1,000 random labels of the first split, as a study's 15 fits would take hours
on a CPU. It is scored alone and blended, beside one fit of the default classifier.
"""

import sys
import time

import numpy as np

from benchmarks.labelled_sets import prepared
from learner.evaluation.metrics import decide, macro_f1
from learner.finetuning.classifier import NETWORK_SHARE, FineTunedClassifier
from learner.simulation import held_out

LABELS = 1000

if __name__ == "__main__":
    corpus, truth = prepared(sys.argv[1])
    held = held_out(corpus.texts, 0)
    known = truth.subset(np.random.default_rng(0).permutation(truth.rows[~held])[:LABELS])
    for model in sys.argv[2:] or [""]:
        started = time.process_time()
        fitted = FineTunedClassifier(model).fit_target(corpus, known)
        print(f"{fitted.model_}: {len(known.rows):,} labels in {time.process_time() - started:.0f} s of CPU")
        blended, quick = fitted.scores(corpus[held]), fitted.default_.scores(corpus[held])
        rules = {"default": quick, "network": blended - (1 - NETWORK_SHARE) * quick, "blended": blended}
        for rule, scores in rules.items():
            print(f"  {rule}: macro-F1 {macro_f1(truth.y[held], decide(scores)):.3f} on {held.sum():,} texts")
