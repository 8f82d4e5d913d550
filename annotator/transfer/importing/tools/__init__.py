"""The export files of other tools, each known by columns that only it writes."""

import pandas as pd

from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.tools import (
    doccano,
    intercoder,
    label_studio,
    mturk,
    potato,
    prodigy,
    responses,
    surveys,
)
from annotator.transfer.importing.tools.tool_export import ToolExport


def recognise(table: pd.DataFrame, options: CodingOptions | None = None) -> ToolExport | None:
    """`options` are given where the table is read as codings."""
    export = intercoder.convert(table)
    for asking in (mturk, surveys, label_studio):
        export = export or asking.convert(table, options)
    for tool in (prodigy, potato, responses, doccano):
        export = export or tool.convert(table)
    return export
