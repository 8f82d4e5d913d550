"""Texts a second that each built-in encoder reads, on one core and on all."""

import time

from joblib import cpu_count

from learner.features.checkpoints import ENGLISH, MULTILINGUAL
from learner.features.encoder import PAIR, load_encoder
from tests.support.datasets import read

if __name__ == "__main__":
    for name, tweets in {
        ENGLISH.name: "tweets-stance",
        PAIR: "tweets-stance",
        MULTILINGUAL.name: "tweets-refugees-de",
    }.items():
        encoder, texts = load_encoder(name), read(tweets)["text"].sample(120, random_state=0).tolist()
        for threads in (1, cpu_count()):
            started = time.perf_counter()
            encoder.encode(texts, threads)
            print(
                f"{name}, {threads} threads: {len(texts) / (time.perf_counter() - started):.0f} tweets a second"
            )
