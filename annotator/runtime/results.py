"""A result of long work, with the moment and the options that it belongs to.

Every page that keeps a result asks here, so none can show one as current, or under other options, by mistake.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar, cast

from annotator.common.progress import Progress, quiet
from annotator.core.study import Study
from annotator.runtime import jobs

R = TypeVar("R")
State = Literal["absent", "running", "failed", "cancelled", "outdated", "current"]


@dataclass(frozen=True)
class Result(Generic[R]):
    state: State
    value: R | None = None  # only if it is current or outdated
    message: str = ""  # what the job is doing, or why it failed
    fraction: float = 0.0


@dataclass(frozen=True, eq=False)
class Computation(Generic[R]):
    """`function(study, progress=..., **options)` as a background job. A study keeps one result for each name.

    Options are pickled and compared with `==`, so they are plain values and frozen dataclasses, never tables.
    The result is outdated once `rests_on` differs from what it was at the start. By default that is the whole
    study; give something narrower, such as the labels' fingerprint, where other changes cannot matter.
    """

    study: Study
    name: str
    function: Callable[..., R]
    options: dict[str, Any] = field(default_factory=dict)
    rests_on: Hashable = None

    def start(self) -> None:
        jobs.start(
            self.study,
            self.name,
            _compute,
            function=self.function,
            options=self.options,
            moment=self._moment(),
        )

    def cancel(self) -> None:
        jobs.cancel(self.study, self.name)

    def result(self) -> Result[R]:
        """What there is for exactly these options. A job with other options counts as absent."""
        job = jobs.status(self.study, self.name)
        asked = {"function": self.function, "options": self.options}
        if job is None or any(job.arguments.get(key) != value for key, value in asked.items()):
            return Result("absent")
        if job.state != "done":
            return Result(cast(State, job.state), None, job.message, job.fraction)
        return Result("current" if job.arguments["moment"] == self._moment() else "outdated", job.result)

    def _moment(self) -> Hashable:
        return self.study.revision if self.rests_on is None else self.rests_on


def last_options(study: Study, name: str) -> dict[str, Any]:
    """The options that this name was last started with, so that a page's controls can open on them."""
    job = jobs.status(study, name)
    return job.arguments.get("options", {}) if job else {}


def _compute(
    study: Study, progress: Progress = quiet, *, function: Callable[..., R], options: dict[str, Any], **_: Any
) -> R:
    with study.reading():
        return function(study, progress=progress, **options)
