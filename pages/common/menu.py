"""What the menu is made of: areas in the sidebar, and each area's screens in a row above the page."""

from collections.abc import Callable
from dataclasses import dataclass

from annotator.core.study import Study


@dataclass(frozen=True)
class Screen:
    module: str  # under `pages`, with a function `show`
    title: str
    manual: str = ""  # the page of the manual that explains it
    changes: bool = False  # It only serves to change the study, so a snapshot lacks it.
    shown_if: Callable[[Study], bool] | None = None  # for a screen that belongs to one kind of study

    @property
    def name(self) -> str:
        """The screen's address, and its name in `frame.link` and `frame.go`."""
        return self.module.rpartition(".")[2]


@dataclass(frozen=True)
class Area:
    title: str
    icon: str
    screens: list[Screen]


def has_documents(study: Study) -> bool:
    from annotator.analysis.findings import documents

    return documents.named_column(study) is not None


def may_hold_votes(study: Study) -> bool:
    from annotator.core import items
    from annotator.rollcall.store import outcome_variable

    return not items.count(study) or outcome_variable(study) is not None
