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
from annotator.model.training import hypotheses, pool, predictions, ranking, similar, status
from annotator.model.training.settings import STILL_READING, ClassifierSettings
from annotator.runtime import jobs, process
from learner.classifiers.presets import FINE_TUNED

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus

POLL_SECONDS = 0.03
QUIET_SECONDS = 1.5  # Predictions wait for a pause in the coding,
LONGEST_WAIT = 30.0  # but no longer than this.
POOL_SECONDS = 60.0  # A large study's pool is gathered again no more often.
CACHED_COLUMNS = 8
TUNING = "fine-tuning"
TUNING_WAIT = 10.0  # without a new label
TUNING_POLL_SECONDS = 0.5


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


class Outdated(Exception):
    """The items or their features changed while the encoder was reading."""


class LearnerLoop:
    """Separate loops, so that neither encoding nor cross-fitting holds up a ranking or a lead's search."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.folder = cache.folder(study)
        self.status = status.LearnerStatus()
        self.layout: tuple[object, ...] = ()  # of the corpora below
        # While the encoder reads, rankings pick among the texts read so far, and predictions use words alone.
        self.ranked_on: TrainingCorpus | None = None
        self.predicted_on: TrainingCorpus | None = None
        self.changed_at = self.predicted_at = 0.0
        self._lock = threading.Lock()

    def repeat(self, step: Callable[[], None]) -> None:
        """Run a step whenever the study or its features have changed, or the cache has gone."""
        done = None
        while True:
            state = self.study.revision, id(self.ranked_on), id(self.predicted_on)
            if state == done and (self.folder / "status").exists():
                time.sleep(POLL_SECONDS)
                continue
            done = state
            try:
                with contextlib.suppress(Outdated):
                    step()
                self.report()
            except Exception as error:
                logging.getLogger(__name__).exception("The classifier of %s failed", self.study.name)
                self.report(failure=jobs.failure_message(error))
            time.sleep(POLL_SECONDS)

    def report(self, **news: Any) -> None:
        with self._lock:
            self.status = replace(self.status, **news)
            status.publish(self.study, self.status)

    def is_up_to_date(self) -> bool:
        from annotator.model.training import training_corpus

        return self.layout == training_corpus.layout(self.study)

    def rank(self) -> None:
        from annotator.model.training import training

        self.changed_at = time.monotonic()
        if self.is_up_to_date() and (held := self.ranked_on):
            ranked, labelled = training.rank(self.study, held)
            ranking.publish(self.study, ranked)
            self.report(labels=labelled)

    def find_similar(self, requests: BinaryIO) -> None:
        for item in map(int, requests):
            if self.is_up_to_date() and (held := self.predicted_on):
                similar.answer(self.study, item, held)

    def read(self) -> None:
        from annotator.model.training.training_corpus import layout, with_encoder, with_machines, words_alone

        def meanwhile(encoding: "TrainingCorpus | None" = None) -> None:
            words = replace(with_machines(self.study, plain, imitate=False), problem=STILL_READING)
            if (
                self.predicted_on is None
                or words.machines_fingerprint != self.predicted_on.machines_fingerprint
            ):
                self.predicted_on = words
            partly_read = encoding and encoding.corpus.is_read.any()
            self.ranked_on = replace(encoding, machines=words.machines) if encoding and partly_read else words

        def progress(fraction: float, _: str) -> None:
            if not self.is_up_to_date():
                raise Outdated
            if is_new:
                meanwhile(full)
                self.report(read=fraction)

        now, plain = layout(self.study), words_alone(self.study)
        if is_new := now != self.layout:
            self.ranked_on = self.predicted_on = None
            self.layout = now
            meanwhile()
        if pool.is_pooled(self.study):  # The pages then find these in the cache.
            items.random_numbers(self.study)
            for name in items.columns(self.study)[:CACHED_COLUMNS]:
                items.column(self.study, name)
        full = with_encoder(self.study, plain)
        if not full.corpus.is_read.all():
            full.corpus.read(progress)
        started = time.monotonic()
        held = with_machines(self.study, full)
        spent = time.monotonic() - started
        self.ranked_on = self.predicted_on = self.with_zero_shots(held, full)
        self.report(read=1.0, compared=1.0, no_encoder=full.problem)
        # Answers from an LLM arrive all the time, and learning from them may take a quarter of it.
        rest = POOL_SECONDS if pool.is_pooled(self.study) else 3 * spent
        while time.monotonic() < started + rest and self.is_up_to_date():
            time.sleep(POLL_SECONDS)

    def with_zero_shots(self, held: "TrainingCorpus", encoded: "TrainingCorpus") -> "TrainingCorpus":
        """While the zero-shot model reads, rankings and predictions go on with what it has finished before."""
        from annotator.model.training import training_corpus

        def progress(fraction: float, _: str) -> None:
            if not self.is_up_to_date() or hypotheses.by_variable(self.study) != stated:
                raise Outdated
            before, now = self.predicted_on, training_corpus.with_machines(self.study, encoded)
            if before is None or before.problem == STILL_READING:
                self.ranked_on = self.predicted_on = now
            elif before.corpus is now.corpus and before.machines is not now.machines:
                self.ranked_on = self.predicted_on = replace(now, zero_shots=before.zero_shots)
            self.report(read=1.0, compared=fraction, no_encoder=now.problem)

        if not training_corpus.is_encoded(self.study):
            return held
        stated = hypotheses.by_variable(self.study)
        return training_corpus.with_zero_shots(self.study, held, progress)

    def predict(self) -> None:
        while time.monotonic() < min(self.changed_at + QUIET_SECONDS, self.predicted_at + LONGEST_WAIT):
            time.sleep(POLL_SECONDS)
        tunes = self.study.load(ClassifierSettings).classifier == FINE_TUNED
        basis = predictions.all_inputs_fingerprint(self.study) if tunes else ""
        for variable in codebook.current(self.study).categorical:
            if not (self.is_up_to_date() and (held := self.predicted_on)):
                return
            latest = predictions.latest(self.study, variable)
            # Predictions that the encoder had a part in are not given up for ones from words alone.
            improves = latest is not None and bool(latest.no_encoder) and latest.no_encoder != held.problem
            keeps = latest is not None and not latest.no_encoder and held.problem == STILL_READING
            learnt = latest is not None and latest.basis == predictions.inputs_fingerprint(
                self.study, variable
            )
            if improves or not (keeps or learnt):
                with contextlib.suppress(UserError):  # There is nothing to learn from yet.
                    predictions.refresh(self.study, variable, held, quick=True)
        self.predicted_at = time.monotonic()
        self.report(failure="")
        if tunes:
            self.fine_tune(basis)

    def fine_tune(self, basis: str) -> None:
        """Once the coding has paused, a job replaces the predictions that only stand in. New labels end it."""
        from annotator.model.training import training

        made = [predictions.latest(self.study, variable) for variable in predictions.learnable(self.study)]
        if not any(
            each and each.stand_in and each.basis and each.no_encoder != STILL_READING for each in made
        ):
            return

        def holds() -> bool:
            time.sleep(TUNING_POLL_SECONDS)
            return predictions.all_inputs_fingerprint(self.study) == basis

        while time.monotonic() < self.predicted_at + TUNING_WAIT:
            if not holds():
                return
        jobs.start(self.study, TUNING, training.fine_tune)
        try:
            while (job := jobs.status(self.study, TUNING)) and job.state == "running" and holds():
                self.report(tuned=job.fraction)
        finally:
            jobs.cancel(self.study, TUNING)
            self.report(tuned=None)
        if job and job.state == "failed":
            self.report(failure=job.message)
