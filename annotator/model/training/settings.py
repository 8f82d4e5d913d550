"""Which classifier a study uses, and what it reads."""

from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any, ClassVar, Self

WORDS_ALONE = "none"
STILL_READING = "The classifier uses words alone until its language model has read all the texts."


@dataclass(frozen=True)
class ClassifierSettings:
    KEY: ClassVar[str] = "learning"
    classifier: str = "default"
    strategy: str = "default"
    options: dict[str, Any] = field(default_factory=dict)
    encoder: str = ""  # empty: chosen to suit the texts; WORDS_ALONE; or a model's name or folder
    base_model: str = ""  # what the fine-tuned classifier starts from; empty for its default
    context: list[str] = field(default_factory=list)  # columns that hold neighbouring text
    columns: list[str] = field(
        default_factory=list
    )  # of other facts; none unasked, as one may hold the answer
    documents: bool = True  # whether items cut from documents are read with their neighbours

    def for_publication(self) -> Self:
        return replace(self, encoder=public_name(self.encoder), base_model=public_name(self.base_model))


def public_name(model: str) -> str:
    """A model's name, or only the last part of its folder, as the rest often names the computer's user."""
    path = PureWindowsPath(model)  # It reads the paths of every system.
    return path.name if path.anchor else model
