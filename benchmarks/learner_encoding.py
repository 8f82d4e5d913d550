"""Texts a second that each built-in model reads, on one core and on all."""

import time

from joblib import cpu_count

from learner.features.checkpoints import ENGLISH, MULTILINGUAL, ZERO_SHOT
from learner.features.encoder import PAIR, BuiltIn, load_encoder
from learner.zero_shot import Question
from tests.support.datasets import read

TEXTS = 200
STANCE = Question(tuple(f"This text is {name}." for name in ("against", "favor", "none")))

if __name__ == "__main__":
    english, german = (
        read(name)["text"].sample(TEXTS, random_state=0).tolist()
        for name in ("tweets-stance", "tweets-refugees-de")
    )
    for model, lines in [
        (load_encoder(ENGLISH.name), english),
        (load_encoder(PAIR), english),
        (load_encoder(MULTILINGUAL.name), german),
        (BuiltIn(ZERO_SHOT), STANCE.lines(english)),
    ]:
        for threads in (1, cpu_count()):
            model.encode(lines[:1])  # An idle model has been put away.
            started = time.perf_counter()
            model.encode(lines, threads)
            print(
                f"{model.name}, {threads} threads: {TEXTS / (time.perf_counter() - started):.0f} tweets a second"
            )
