"""Stata and SPSS files, with value labels in place of their numbers and declared missing values empty."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import pyreadstat

from annotator.files import names
from annotator.files.cells import cell_text, column_text
from annotator.files.readers.source_file import Scale, SourceFile
from annotator.files.writers.labelled import LABELS_ARE_NAMES


def read(source: SourceFile) -> Iterator[pd.DataFrame]:
    # As plain lists, since a frame would hold long whole numbers as floats.
    options: dict[str, Any] = {"output_format": "dict", "encoding": source.encoding}
    if source.path.suffix.lower() == ".dta":
        columns, meta = pyreadstat.read_dta(str(source.path), **options)
    else:
        columns, meta = pyreadstat.read_sav(str(source.path), user_missing=True, **options)
    full_names = meta.column_names_to_labels if meta.file_label == LABELS_ARE_NAMES else {}
    titles = names.tidy(full_names.get(name) or name for name in columns)
    frame, declared = {}, dict[str, list[str]]()
    for title, (name, cells) in zip(titles, columns.items(), strict=True):
        ranges, labels = meta.missing_ranges.get(name, ()), meta.variable_value_labels.get(name, {})
        if ranges or labels:
            codes = {code for code in (*cells, *labels) if cell_text(code)}
            valid = [code for code in codes if not _is_missing(code, ranges, cells)]
            words = {code: labels.get(code) or cell_text(code) for code in sorted(valid)}
            if labels:
                kind = "ordinal" if meta.variable_measure.get(name) == "ordinal" else ""
                source.notes.scales[title] = Scale(tuple(dict.fromkeys(words.values())), kind)
            if missing := sorted(map(cell_text, codes.intersection(cells).difference(valid))):
                declared.setdefault(names.listed(missing), []).append(title)
            cells = [words.get(code) for code in cells]
        frame[title] = column_text(pd.Series(cells, dtype=object))
    source.notes.remarks += [
        f"The file declares {codes} missing in {names.listed(where)}." for codes, where in declared.items()
    ]
    table = pd.DataFrame(frame)
    yield table.set_axis(range(1, len(table) + 1))


def _is_missing(code: Any, ranges: Sequence[Any], cells: list[Any]) -> bool:
    """SPSS declares ranges. Stata's labelled missing values, .a to .z, are letters among numbers."""
    if isinstance(code, str) and not any(isinstance(cell, str) for cell in cells):
        return True
    return any(each["lo"] <= code <= each["hi"] for each in ranges)
