"""The refusal of a file that can be read in several ways which would give different numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from annotator.common.errors import UserError


@dataclass(frozen=True)
class Reading:
    """One way to read a file, and the import's options that choose it, under their Python keywords."""

    description: str
    options: Mapping[str, Any]


class AmbiguousFile(UserError):
    """A question about a file. A page offers the `readings` as choices, and a command prints one line for each."""

    def __init__(self, question: str, readings: Iterable[Reading] = ()) -> None:
        super().__init__(question)
        self.readings = tuple(readings)
