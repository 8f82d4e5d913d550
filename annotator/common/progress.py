"""How long work reports its progress. Every function that takes a `Progress` defaults to `quiet`."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the fraction that is done (NaN where the end is unknown) and with what is happening."""


def quiet(fraction: float, message: str) -> None:
    """The `Progress` of work that nobody watches."""
