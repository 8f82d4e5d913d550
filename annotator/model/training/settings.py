"""Which classifier a study uses, and what it reads."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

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
