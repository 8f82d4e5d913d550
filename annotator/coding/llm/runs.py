"""Running an LLM coder. Each reply is stored as it comes, so a run can be paused, or killed, and run again."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.coding.llm import plans, versions
from annotator.coding.llm.plans import RunOptions, RunPlan, money
from annotator.coding.llm.recorder import Recorder
from annotator.coding.llm.scheduler import Scheduler
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.common.progress import Progress, quiet
from annotator.core import cache
from annotator.core.study import Study
from db import machines as stored

PAUSED = "The run is paused."
CAPPED = "The run stopped because one more text could have cost more than the spending cap allows."


@dataclass(frozen=True)
class LlmRun:
    """`state` is running, pausing, interrupted (by a crash or a restart), stopped or finished."""

    id: int
    version: int
    trial: bool
    options: RunOptions
    state: str
    message: str
    wanted: int  # items
    done: int
    cost: float

    @property
    def active(self) -> bool:
        return self.state in ("running", "pausing")

    @property
    def can_continue(self) -> bool:
        """Whether it ended early for another reason than its cap."""
        return self.state != "finished" and self.message != CAPPED

    @property
    def summary(self) -> str:
        spent = "" if self.options.input_price is None else f", at a cost of {money(self.cost)}"
        return f"{self.done:,} of {counted(self.wanted, 'item')} done{spent}. {self.message}".strip()

    @property
    def remainder(self) -> RunOptions:
        """The options that continue it within its limit and its cap."""
        limit, cap = self.options.limit, self.options.cap
        return replace(
            self.options,
            limit=limit and max(self.wanted - self.done, 1),
            cap=cap and max(cap - self.cost, 0.0),
        )


def history(study: Study, name: str) -> list[LlmRun]:
    """Its trials and runs, oldest first."""
    rows = stored.runs(study.db, name)
    found = [
        LlmRun(
            row["id"],
            row["version"],
            bool(row["trial"]),
            RunOptions(**json.loads(row["options"])),
            *(row[column] for column in ("state", "message", "wanted", "done", "cost")),
        )
        for row in rows
    ]
    alive = found[-1] if found and found[-1].active and _is_locked(study, name) else None
    return [
        replace(run, state="interrupted", message="The run was interrupted.")
        if run.active and run is not alive
        else run
        for run in found
    ]


def last_prices(study: Study, name: str) -> tuple[float | None, float | None]:
    """The input and output prices that were last given for the model in use, if any."""
    known = versions.of(study, name)
    same = {version.number for version in known if version.prompt.model == known[-1].prompt.model}
    priced = [
        run.options
        for run in history(study, name)
        if run.version in same and run.options.input_price is not None
    ]
    return (priced[-1].input_price, priced[-1].output_price) if priced else (None, None)


def pause(study: Study, name: str) -> bool:
    """Ask its run to stop, in whichever process it is. Returns whether there was one."""
    with study.write() as db:
        running = [run for run in history(study, name) if run.active]
        for run in running:
            stored.set_run_state(db, run.id, "pausing")
    return bool(running)


def run(
    study: Study,
    name: str,
    options: RunOptions,
    number: int | None = None,
    progress: Progress = quiet,
) -> LlmRun:
    """Ask about the items that are still to do, and store the answers as codings."""
    with exclusive(study, name):
        return carry_out(study, plans.plan(study, name, options, number), False, progress)


@contextmanager
def exclusive(study: Study, name: str) -> Iterator[None]:
    """Two runs of one coder would pay for each text twice. The lock ends with its process, however that ends."""
    study.check_writable()
    study.stop_reading()
    _lock_path(study, name).parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(_lock_path(study, name))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise UserError(f"{name} is running already; wait for it, or pause it.") from None
    try:
        yield
    finally:
        lock.release()


def carry_out(study: Study, plan: RunPlan, trial: bool, progress: Progress) -> LlmRun:
    """A trial keeps its replies for a later run, and makes no codings. Call it inside `exclusive`."""
    from annotator.coding.llm.client import Client

    recorder = Recorder(study, plan, trial)
    state, message = "stopped", PAUSED
    try:
        recorder.reuse_replies()
        client = Client(plan.endpoint, plan.version.prompt, study.seed)
        scheduler = Scheduler(client, recorder.requests(), plan.options.concurrency, recorder.can_afford)
        with closing(scheduler.replies()) as batches:
            for batch in batches:
                recorder.store(batch, client.accepted)
                status = _status(recorder)
                progress(status.done / max(status.wanted, 1), status.summary)
                if recorder.error or status.state == "pausing":
                    scheduler.stop()
        if error := scheduler.error or recorder.error:
            raise error
        if scheduler.finished and scheduler.given_up:
            message = (
                f"{counted(len(scheduler.given_up), 'text')} got no reply from {plan.endpoint.host}, because "
                f"{scheduler.given_up[-1]}. Run again to send them again."
            )
        elif scheduler.finished or recorder.done == len(plan.rows):
            state, message = "finished", ""
        elif _status(recorder).state != "pausing":
            message = CAPPED
    except UserError as error:
        message = str(error)
        raise
    finally:
        with study.write() as db:
            stored.set_run_state(db, recorder.run_id, state, message)
    return replace(_status(recorder), state=state, message=message)


def _status(recorder: Recorder) -> LlmRun:
    state = (
        stored.run_state(recorder.study.db, recorder.run_id) or "pausing"
    )  # A restore may have taken its row.
    plan, figures = recorder.plan, (recorder.done, recorder.cost)
    return LlmRun(
        recorder.run_id,
        plan.version.number,
        recorder.trial,
        plan.options,
        state,
        "",
        len(plan.rows),
        *figures,
    )


def _lock_path(study: Study, name: str) -> Path:
    return cache.folder(study) / f"llm-{cache.fingerprint(name)}.lock"


def _is_locked(study: Study, name: str) -> bool:
    if not _lock_path(study, name).exists():
        return False
    try:
        with FileLock(_lock_path(study, name), timeout=0):
            return False
    except Timeout:
        return True
