"""Open a file of codings and propose its layout."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator.core.codebook import Codebook
from annotator.files import names
from annotator.files.tables import read_table
from annotator.transfer.importing import proposal, tools, unnamed
from annotator.transfer.importing.layout import Layout
from annotator.transfer.importing.receipt import Receipt


@dataclass(frozen=True)
class CodingFile:
    name: str
    table: pd.DataFrame
    layout: Layout
    tool: str = ""
    skipped: pd.Series | None = None  # why a row is no coding, or ""
    unreadable: tuple[tuple[int, str], ...] = ()

    @property
    def own_export(self) -> bool:
        """Whether Intercoder wrote it, so that every name in it is exact."""
        return {"variable", "kind"} <= set(self.table.columns)

    def arranged(
        self,
        book: Codebook,
        shape: str | None = None,
        answers: tuple[str, ...] = (),
        variable: str | None = None,
        **others: str | None,
    ) -> "CodingFile":
        """The file with the user's corrections to its layout; "" for id, text or coder means none."""

        def column(name: str) -> str:
            return names.named(self.table.columns, name, self.name)

        given: dict = {
            what: column(name) if name else None for what, name in others.items() if name is not None
        }
        layout = replace(self.layout, **given)
        free = [name for name in self.table.columns if name not in (layout.id, layout.text, layout.coder)]
        own = names.find(free, [names.key(variable)]) if variable and not self.own_export else None
        if shape or answers:
            layout = replace(layout, doubt="")
        if answers:
            layout = replace(layout, shape=shape or "long", answers=tuple(map(column, answers)))
        elif shape and shape != layout.shape:
            rest = tuple(name for name in free if name not in layout.details(free).values())
            layout = replace(layout, shape=shape, answers=layout.answers if len(layout.answers) > 1 else rest)
        elif own and layout.shape != "wide":
            layout = replace(layout, shape="long", answers=(own,), doubt="")
        # A column has one job.
        taken: dict = {
            what: None
            for what in ("id", "text", "coder")
            if getattr(layout, what) in layout.answers and what not in given
        }
        layout = replace(layout, **taken, answers=tuple(a for a in layout.answers if a not in given.values()))
        if len(answers) > 1 and not shape and not self.tool:
            layout = unnamed.chosen(self.table, layout, book)
        return replace(self, layout=layout)


def open_codings(
    path: Path, book: Codebook, sheet: str | None = None, encoding: str | None = None
) -> CodingFile:
    receipt = Receipt(path.name)
    table = read_table(path, sheet, encoding=encoding, on_bad_row=receipt.leave_out)
    if export := tools.recognise(table):
        return CodingFile(
            path.name, export.codings, export.layout, export.tool, export.skipped, tuple(receipt.left_out)
        )
    layout = proposal.propose(table, book)
    return CodingFile(path.name, table, layout, unreadable=tuple(receipt.left_out))
