"""What all of a study's methods share: one view of the study, one kind of error, and tables of their own."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from intercoder.progress_bar import ProgressBar

if TYPE_CHECKING:
    import pandas as pd

    from annotator.core.study import Study

FilePath = str | os.PathLike[str]
P = ParamSpec("P")
R = TypeVar("R")


class StudyBase:
    """The base of each area's methods. They import what they need when called, so that importing is quick."""

    def __init__(self, study: "Study") -> None:
        self._study = study
        self._progress: Progress = quiet
        self._closed = False


S = TypeVar("S", bound=StudyBase)


@contextmanager
def user_errors() -> Iterator[None]:
    """Turn a full disk, a damaged study or a missing file into the one error that users catch."""
    from annotator.core.study import StorageError, storage_message

    try:
        yield
    except StorageError as error:
        raise UserError(storage_message(error)) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise UserError(f"{where}{error.strerror or error}.") from error


def study_method(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Run a method on one moment of the study, with a progress bar, and return a copy of its table."""

    @functools.wraps(method)
    def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._closed:
            raise UserError(f"{self._study.name} is closed; open it again with intercoder.open.")
        outer = self._progress
        try:
            with user_errors(), ProgressBar() as self._progress, self._study.reading():
                result = method(self, *args, **kwargs)
        except UserError as error:
            if error.option:
                error.add_note(f"In Python, the keyword for this is `{error.option}`.")
            raise
        finally:
            self._progress = outer
        return _own_copy(result)

    return cast(Callable[Concatenate[S, P], R], call)


def _own_copy(result: R) -> R:
    """Tables are cached inside the study, so a user who edits one must be editing a copy."""
    if type(result).__name__ != "DataFrame":  # Testing the class itself would import pandas for every method.
        return result
    return cast("pd.DataFrame", result).reset_index(drop=True)


def with_notes(table: "pd.DataFrame", *notes: str) -> "pd.DataFrame":
    """The table, with sentences on how to read it in `attrs["notes"]`. The command prints them under it."""
    table = table.copy()
    table.attrs["notes"] = [note for note in notes if note]
    return table
