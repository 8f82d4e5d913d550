"""What an import of codings refuses, or asks about, once its labels are known."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import SEPARATOR
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.names import listed
from annotator.transfer.importing import answers
from annotator.transfer.importing.coding_tables import ArrangedTable, CodingTable
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.options import CodingOptions


def check_categories(needed: list[Variable]) -> None:
    """What the codebook would refuse when the import saves it."""
    for variable in (each for each in needed if each.categorical):
        if not 0 < len(variable.standing) <= MOST_CATEGORIES:
            raise UserError(
                f"The answers to {variable.name} name {len(variable.standing):,} categories, and a variable needs "
                f"1 to {MOST_CATEGORIES:,}; load the codebook first, or choose another column.",
                "column",
            )
    for name in (
        name for variable in needed if variable.multi for name in variable.names if SEPARATOR in name
    ):
        raise UserError(
            f"{SEPARATOR} separates several answers, so it cannot be in the category {name}; rename it.",
            "map_category",
        )


def check_files_name_coders(
    codings: pd.DataFrame, read: Sequence[CodingTable], tables: list[ArrangedTable], options: CodingOptions
) -> None:
    """A file called labels.csv may be another coder's than the last one of that name, and must not overwrite them."""
    for source in codings.loc[codings["state"] == "changed", "source"].unique():
        table, folder = tables[source], read[source].path.resolve().parent.name
        by_file = not (table.layout.coder or options.coder) and table.layout.shape in ("long", "indicators")
        if (
            by_file
            and table.coder == Path(read[source].path).stem
            and not headings.is_person(table.coder, StudyNames())
        ):
            raise AmbiguousFile(
                f"{table.receipt.source} names no coder, and would change answers that the study has from "
                f"“{table.coder}”. Whose answers are these?",
                [
                    Reading(
                        "Another coder's",
                        {"coder": folder if headings.is_person(folder, StudyNames()) else f"{table.coder} 2"},
                    ),
                    Reading(f"They replace the earlier answers of “{table.coder}”", {"coder": table.coder}),
                ],
            )


def codebook_additions(
    needed: list[Variable], codings: pd.DataFrame, sources: list[str], book: Codebook, options: CodingOptions
) -> list[str]:
    """What the codebook's own variables lack. There a new name may be a slip, so it is added only on request."""
    additions = []
    for variable in needed:
        stored = answers.find_variable(book, variable.name)
        if stored is None or not stored.categorical:
            continue
        new = [
            category.name
            for category in variable.categories
            if not category.id and category.name not in options.order
        ]
        additions += new + [f"several answers to {stored.name}"] * (variable.multi and not stored.multi)
        if additions and not options.add_categories:
            rows = codings[codings["variable"] == variable.name]
            wrong = rows["label"].isin(
                [
                    label
                    for label in rows["label"].unique()
                    if (set(new) & set(label) if new else len(label) != 1)
                ]
            )
            where = f"row {rows['row'][wrong].iloc[0]} of {sources[rows['source'][wrong].iloc[0]]}"
            raise UserError(
                f"{stored.name} has no category {listed(new)} (first in {where}); map it to one of "
                f"{listed(stored.names)}, or let the import add categories."
                if new
                else f"There are several categories in {where}, but {stored.name} takes one; let the import "
                "make it multi-label.",
                "add_categories",
            )
    return additions
