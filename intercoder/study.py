"""An open study, with the methods of every area."""

from pathlib import Path
from typing import Self

from intercoder.agreement import AgreementMethods
from intercoder.backups import BackupMethods
from intercoder.base import FilePath, user_errors
from intercoder.classifier import ClassifierMethods
from intercoder.codebook import CodebookMethods
from intercoder.coders import CoderMethods
from intercoder.findings import FindingsMethods
from intercoder.llm import LlmMethods
from intercoder.packets import PacketMethods
from intercoder.regression import RegressionMethods
from intercoder.texts import TextMethods


class Study(
    TextMethods,
    CodebookMethods,
    CoderMethods,
    LlmMethods,
    PacketMethods,
    AgreementMethods,
    ClassifierMethods,
    FindingsMethods,
    RegressionMethods,
    BackupMethods,
):
    """A study, from `intercoder.open` or `intercoder.create`. Close it, or use it in a `with` block.

    Each command has a method of its name, with its options as keywords. A table is a new DataFrame, and
    `table.attrs["notes"]` holds the sentences that the command prints under it. A mistake raises `UserError`.
    """

    @property
    def path(self) -> Path:
        """The study's file."""
        return self._study.path

    def close(self) -> None:
        """Close the study, after which its file is whole and can be copied."""
        self._closed = True
        self._study.close_everywhere()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Intercoder study {self.path.name}{', closed' if self._closed else ''}>"


def open(path: FilePath) -> Study:
    """Open a study. One from an earlier Intercoder is backed up and brought up to date first."""
    from annotator.core import study

    with user_errors():
        return Study(study.Study.open(Path(path).expanduser()))


def create(path: FilePath) -> Study:
    """Create an empty study in a new file, and open it."""
    from annotator.core import study

    with user_errors():
        return Study(study.Study.create(Path(path).expanduser()))
