"""The export files of other tools, each known by columns that only it writes."""

import pandas as pd

from annotator.transfer.importing.layout import ToolExport
from annotator.transfer.importing.tools import doccano, intercoder, label_studio, mturk, prodigy, qualtrics


def recognise(table: pd.DataFrame) -> ToolExport | None:
    for tool in (intercoder, mturk, qualtrics, label_studio, prodigy, doccano):
        if (export := tool.convert(table)) is not None:
            return export
    return None
