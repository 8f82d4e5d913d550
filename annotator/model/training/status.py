"""What the worker is doing, for the pages."""

from dataclasses import dataclass

from annotator.core import cache
from annotator.core.study import Study


@dataclass(frozen=True)
class LearnerStatus:
    read: float = 0.0  # the share of texts that the encoder has read
    compared: float = 1.0  # how far the zero-shot model has got with a variable
    labels: int | None = None  # how many the newest ranking rests on
    no_encoder: str = ""  # why the model runs on words alone, if that was not chosen
    tuned: float | None = None  # how far fine-tuning has got, while it runs
    failure: str = ""


def status(study: Study) -> LearnerStatus:
    return cache.read(cache.folder(study) / "status") or LearnerStatus()


def publish(study: Study, status: LearnerStatus) -> None:
    cache.write(cache.folder(study) / "status", status)
