"""What each tool's converter returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from annotator.files.readers.source_file import Scale
from annotator.transfer.importing.layouts.layout import Layout


@dataclass(frozen=True)
class ToolExport:
    """Another tool's file as two plain tables, of codings and of items. Both are indexed by the file's rows."""

    tool: str
    codings: pd.DataFrame
    layout: Layout
    items: pd.DataFrame
    item_id: str | None
    item_texts: tuple[str, ...]  # the columns that could be the text
    left_out: tuple[str, ...] = ()  # the file's columns that are in neither table
    skipped: Mapping[int, str] = field(default_factory=dict)  # why a row is no coding
    no_items: Mapping[int, str] = field(default_factory=dict)  # why a row is not among `items`
    scales: Mapping[str, Scale] = field(default_factory=dict)  # by column or variable
    coder_is_folder: bool = False
