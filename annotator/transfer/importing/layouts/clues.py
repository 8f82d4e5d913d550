"""All that can say how a table holds its codings."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from annotator.files import names
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.options import CodingOptions


@dataclass(frozen=True, eq=False)
class Clues:
    name: str  # the table's, for messages
    table: pd.DataFrame
    options: CodingOptions
    known: StudyNames
    headless: bool = False
    declared: Layout | None = None  # by the tool that wrote the file
    one_coder: bool = False  # the user, or the name of its sheet or file, says whose table it is

    def column(self, name: str) -> str:
        """The column that a user means by this name."""
        return names.named(self.table.columns, name, self.name)

    def cells(self, columns: Iterable[str]) -> list[pd.Series]:
        return [self.table[name] for name in columns]

    @property
    def is_own_export(self) -> bool:
        """Whether Intercoder wrote these codings, so that every name in them is exact."""
        return {"item_id", "variable", "kind"} <= set(self.table.columns)

    def varies_within(self, group: str, column: str) -> bool:
        """Whether some rows with the same `group` differ in `column`. Empty cells do not count."""
        rows = self.table.loc[(self.table[column] != "").to_numpy(), [group, column]].drop_duplicates()
        return not rows[group].is_unique
