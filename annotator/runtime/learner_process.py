"""The learner: one process a study, which ranks as answers arrive and predicts when there is time."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

from annotator.common.errors import UserError
from annotator.core import cache, codebook, items
from annotator.core.study import Study
from annotator.model.training import pool, predictions, ranking, similar, status
from annotator.model.training.settings import STILL_READING
from annotator.runtime import jobs, process

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus

POLL_SECONDS = 0.03
QUIET_SECONDS = 1.5  # Predictions wait for a pause in the coding,
LONGEST_WAIT = 30.0  # but no longer than this.
POOL_SECONDS = 60.0  # A large study's pool is gathered again no more often.
CACHED_COLUMNS = 8


def start(study: Study) -> process.Child:
    child = process.spawn(run, str(study.path), pipes=True)
    similar.learners[study.path] = child
    return child


def run(path: str) -> None:
    study = Study.open(path)
    cache.exit_when_forgotten(study, cache.generation(study))
    worker = LearnerLoop(study)
    for step in (worker.read, worker.predict):
        threading.Thread(target=worker.repeat, args=[step], daemon=True).start()
    threading.Thread(target=worker.find_similar, args=[process.pipes()[0]], daemon=True).start()
    worker.repeat(worker.rank)


class LearnerLoop:
    """Separate loops, so that neither encoding nor cross-fitting holds up a ranking or a lead's search."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.folder = cache.folder(study)
        self.status = status.LearnerStatus()
        self.held: tuple[str, TrainingCorpus] | None = None  # with the mark of the items that it holds
        self.changed_at = self.predicted_at = 0.0
        self._lock = threading.Lock()

    def repeat(self, step: Callable[[], None]) -> None:
        """Run a step whenever the study or its features have changed, or the cache has gone."""
        done = None
        while True:
            state = self.study.revision, self.held and id(self.held[1])
            if state == done and (self.folder / "status").exists():
                time.sleep(POLL_SECONDS)
                continue
            done = state
            try:
                step()
                self.report()
            except Exception as error:
                logging.getLogger(__name__).exception("The model of %s failed", self.study.name)
                self.report(failure=jobs.failure_message(error))
            time.sleep(POLL_SECONDS)

    def report(self, **news: Any) -> None:
        with self._lock:
            self.status = replace(self.status, **news)
            status.publish(self.study, self.status)

    def rank(self) -> None:
        from annotator.model.training import training, training_corpus

        self.changed_at = time.monotonic()
        mark = items.items_fingerprint(self.study)
        if self.held is None or self.held[0] != mark:
            plain = replace(training_corpus.words_alone(self.study), problem=STILL_READING)
            with self._lock:
                if self.held is None or self.held[0] != mark:
                    self.held = mark, plain
        ranked, labelled = training.rank(self.study, self.held[1])
        ranking.publish(self.study, ranked)
        self.report(labels=labelled)

    def find_similar(self, requests: BinaryIO) -> None:
        for item in map(int, requests):
            if self.held and self.held[0] == items.items_fingerprint(self.study):
                similar.answer(self.study, item, self.held[1])

    def read(self) -> None:
        from annotator.model.training import training_corpus

        def progress(fraction: float, _: str) -> None:
            if not self.held or self.held[1].problem == STILL_READING:
                self.report(read=fraction)

        mark = items.items_fingerprint(self.study)
        if pool.is_pooled(self.study):  # The pages then find these in the cache.
            items.random_numbers(self.study)
            for name in items.columns(self.study)[:CACHED_COLUMNS]:
                items.column(self.study, name)
        full = training_corpus.training_corpus(self.study, progress)
        if self.held is None or self.held[1] is not full:
            full.corpus.space  # noqa: B018  (made here, while rankings go on with the old features)
            with self._lock:
                self.held = mark, full
        self.report(read=1.0, no_encoder=full.problem)
        if pool.is_pooled(self.study):
            time.sleep(POOL_SECONDS)

    def predict(self) -> None:
        while time.monotonic() < min(self.changed_at + QUIET_SECONDS, self.predicted_at + LONGEST_WAIT):
            time.sleep(POLL_SECONDS)
        for variable in codebook.current(self.study).asked:
            if self.held is None or self.held[0] != items.items_fingerprint(self.study):
                return
            held, latest = self.held[1], predictions.latest(self.study, variable)
            # Predictions that the encoder had a part in are not given up for ones from words alone.
            improves = latest is not None and bool(latest.no_encoder) and latest.no_encoder != held.problem
            keeps = latest is not None and not latest.no_encoder and held.problem == STILL_READING
            learnt = latest is not None and latest.basis == predictions.inputs_fingerprint(
                self.study, variable
            )
            if improves or not (keeps or learnt):
                with contextlib.suppress(UserError):  # There is nothing to learn from yet.
                    predictions.refresh(self.study, variable, held)
        self.predicted_at = time.monotonic()
        self.report(failure="")
