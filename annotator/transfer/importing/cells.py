"""Any layout of codings as one long table, still in the file's own words."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from annotator.core.coders import ROLES
from annotator.files import names
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing.coding_tables import ArrangedTable
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.ticks import tick_lists

_ROLE_SUFFIX = re.compile(rf"(.+) \(({'|'.join(ROLES)})\)")


def long_cells(
    table: ArrangedTable, ids: pd.Series, known: StudyNames
) -> tuple[pd.DataFrame, dict[str, Scale]]:
    """A row for each cell that is not empty, and the scales that the file declares, by variable.

    Columns: row (the file's), item_id, coder, variable ("" where the file names none), cell and the details.
    """
    frame, layout = table.cells, table.layout
    answers, scales = frame[list(layout.answers)], dict(table.scales)
    if layout.shape == "indicators":
        lists, scales[""] = tick_lists(answers)
        answers = lists.to_frame("")
    filled = np.column_stack([(column.str.strip() != "").to_numpy() for _, column in answers.items()])
    places, which = np.nonzero(filled)
    named = pd.DataFrame(list(_named_by_headings(table, list(answers.columns), known)), dtype="str").fillna(
        ""
    )

    def by_row(column: pd.Series) -> pd.Series:
        return column.take(places).reset_index(drop=True)

    def by_cell(columns: list[pd.Series]) -> pd.Series:
        return pd.concat(columns, ignore_index=True).take(which * len(frame) + places).reset_index(drop=True)

    cells = pd.DataFrame(
        {"row": frame.index.to_numpy()[places], "cell": by_cell([column for _, column in answers.items()])}
    )
    cells["item_id"] = by_row(ids)
    cells["coder"] = by_row(frame[layout.coder]) if layout.coder else table.coder
    cells["variable"] = by_row(frame[layout.variable]) if layout.variable else ""
    for detail in dict.fromkeys(detail for detail, _ in layout.details):
        sources = [layout.details.get((detail, name)) or layout.details.get((detail, "")) for name in answers]
        nothing = pd.Series("", index=frame.index, dtype="str")
        if len(set(sources)) == 1 and sources[0]:
            cells[detail] = by_row(frame[sources[0]])
        else:
            cells[detail] = by_cell([frame[name] if name else nothing for name in sources])
    for what, column in named.items():
        cells[what] = column.take(which).array
    variables = named["variable"] if "variable" in named else [""] * len(answers.columns)
    for heading, variable in zip(answers.columns, variables, strict=True):
        if heading in scales:
            scales.setdefault(variable, scales[heading])
    return cells.drop(columns=["kind", "scale"], errors="ignore"), scales | dict(_exported_scales(cells))


def _named_by_headings(
    table: ArrangedTable, columns: list[str], known: StudyNames
) -> Iterator[dict[str, str]]:
    """What each heading of answers says about its cells: their coder, role, variable or item."""
    layout = table.layout
    pairs = headings.pairs(columns, recurring=False) if "variable" in layout.shape else {}
    for place, heading in enumerate(columns):
        if layout.shape == "pairs":
            yield {"coder": f"coder {place % 2 + 1}", "variable": f"variable {place // 2 + 1}"}
        elif layout.shape == "wide":
            match = _ROLE_SUFFIX.fullmatch(heading)
            yield {"coder": match[1], "role": match[2]} if match else {"coder": heading}
        elif "variable" in layout.shape:
            yield dict(zip(layout.shape.split("-"), pairs[heading], strict=True))
        elif layout.shape == "by-coder":
            yield {"item_id": heading}
        elif layout.shape == "long" and not (layout.variable and len(columns) == 1):
            generic = names.key(heading) in names.LABEL or table.receipt.table.headless
            generic = generic or bool(headings.MACHINE.match(heading))
            yield {
                "variable": ""
                if generic and len(columns) == 1 and not known.is_variable(heading)
                else heading
            }
        else:
            yield {}


def _exported_scales(cells: pd.DataFrame) -> Iterator[tuple[str, Scale]]:
    """An export gives each variable's kind, and the categories of a scale in order."""
    if "kind" not in cells:
        return
    rows = cells.reindex(columns=["variable", "kind", "scale"], fill_value="").drop_duplicates("variable")
    for variable, kind, listed in rows.itertuples(index=False):
        steps: tuple[str, ...] = ()
        with suppress(ValueError, TypeError):
            steps = tuple(map(str, json.loads(listed)))
        yield variable, Scale(steps, kind)
