"""Parquet."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annotator.files import limits, names
from annotator.files.cells import cell_text
from annotator.files.readers.source_file import Scale, SourceFile


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    with pq.ParquetFile(source.path, pre_buffer=False) as file:
        sizes = [file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)]
        limits.check_unpacked(max(sizes, default=0) if source.any_size else sum(sizes), source.path.name)
        row = 1
        for batch in file.iter_batches(source.rows):
            table = pa.Table.from_batches([batch]).flatten()
            columns = dict(zip(names.tidy(table.column_names), map(_spelled, table.columns), strict=True))
            for name, column in zip(columns, table.columns, strict=True):
                if pa.types.is_dictionary(column.type) and column.type.ordered and column.num_chunks:
                    steps = tuple(map(cell_text, column.chunk(0).dictionary.to_pylist()))
                    source.notes.scales.setdefault(name, Scale(steps, "ordinal"))
            yield pd.DataFrame(columns).set_axis(range(row, row + len(table)))
            row += len(table)


def _spelled(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    # Not through pandas' types, which turn long ids into floats where one is missing.
    if column.type in (pa.string(), pa.large_string()) or pa.types.is_integer(column.type):
        return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype="str")
    return pd.Series([cell_text(value) for value in column.to_pylist()], dtype="str")
