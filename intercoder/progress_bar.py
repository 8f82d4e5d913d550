"""The progress bar of commands and Python methods."""

import sys
from typing import Any, Self

SECONDS_BEFORE_SHOWING = 1.0


class ProgressBar:
    """A `Progress` on standard error, for the length of a `with` block. Quick work shows nothing."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, fraction: float, message: str = "") -> None:
        if self._bar is None:
            from tqdm import tqdm

            watched = sys.stderr.isatty() or "ipykernel" in sys.modules  # A log file needs few lines.
            self._bar = tqdm(
                total=1.0,
                leave=False,
                miniters=0,
                delay=SECONDS_BEFORE_SHOWING if watched else 5,
                mininterval=0.2 if watched else 5,
            )
        known = fraction >= 0  # False for NaN
        self._bar.bar_format = "{percentage:3.0f}% |{bar:20}| {desc}" if known else "{desc}"
        self._bar.set_description_str(message, refresh=False)
        self._bar.update(min(fraction, 1) - self._bar.n if known else 0)
