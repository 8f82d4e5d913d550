"""How long work reports its progress. Every function that takes a `Progress` defaults to `quiet`."""

import math
from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction that is done (NaN where the end is unknown) and with what is happening."""


def quiet(fraction: float, message: str) -> None:
    """The `Progress` of work that nobody watches."""


def bar_length(fraction: float) -> float:
    """A fraction as a bar can show it: from 0 to 1, and 0 where the end is unknown."""
    return 0.0 if math.isnan(fraction) else min(max(float(fraction), 0.0), 1.0)
