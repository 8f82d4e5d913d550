"""The preview of items: a table's columns, or the cut of laws."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from annotator.common.plurals import counted
from annotator.transfer.importing import preview
from annotator.transfer.importing.item_file import ItemOptions
from annotator.transfer.importing.items import import_items
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common.text import plain

CUTS = {"provisions": "Provisions", "articles": "Articles or sections", "sentences": "Sentences"}
MOST_ROWS = 2_000


def tables(uploads: Uploads, sheet: str | None, encoding: str | None) -> Importer:
    first, options = uploads.paths[0], ItemOptions(sheet=sheet, encoding=encoding)
    proposed = uploads.read(preview.table_preview, first, options)
    names, key = proposed.columns, f"{first} {sheet} {encoding}"
    left, middle, right = st.columns(3)
    text = left.selectbox("Text column", names, names.index(proposed.text), key=f"text {key}")
    ids = ["", *names]
    id = middle.selectbox(
        "Id column", ids, ids.index(proposed.id or ""), lambda name: name or "None: make ids", key=f"id {key}"
    )
    split = right.selectbox("One item is", ["", *CUTS], format_func=lambda cut: CUTS.get(cut, "A whole text"))
    # What the user left alone is proposed for each file anew.
    options = replace(
        options, text=None if text == proposed.text else text, id=None if id == (proposed.id or "") else id
    )
    if split:
        options = replace(options, split=split, parts=_parts())
    shown = uploads.read(preview.table_preview, first, options)
    _items(shown.items, shown.receipt)
    more = f" {counted(len(uploads.paths) - 1, 'more file')} will be read the same way." * (
        len(uploads.paths) > 1
    )
    st.caption(
        plain(
            f"The first items of {first.name}. Coders see the text, and only the columns that you choose later.{more}"
        )
    )
    return lambda study, progress: import_items(study, uploads.paths, options, progress)


def documents(uploads: Uploads) -> Importer:
    left, right = st.columns(2)
    split = left.selectbox("Cut into", list(CUTS), format_func=CUTS.__getitem__)
    with right:
        parts = _parts()
    pieces, receipt = uploads.read(preview.document_preview, tuple(uploads.paths), split)
    kept, dropped = pieces[pieces["part"].isin(parts)], pieces[~pieces["part"].isin(parts)]
    items, files, rest = st.tabs(
        [
            counted(len(kept), "item"),
            counted(pieces["document"].nunique(), "document"),
            f"{len(dropped):,} left out",
        ]
    )
    shown = ["document", "article", "number", "text", "part"]
    with items:
        _items(kept[shown if len(parts) > 1 else shown[:-1]], receipt)
    files.dataframe(preview.document_counts(kept), hide_index=True)
    with rest:
        st.caption(
            "Titles, recitals, signatures, annexes and notes are imported only if you choose to keep them."
        )
        _items(dropped[shown], Receipt(""))
    options = ItemOptions(split=split, parts=parts)
    return lambda study, progress: import_items(study, uploads.paths, options, progress)


def _parts() -> tuple[str, ...]:
    from annotator.laws import PARTS

    others = [part for part in PARTS if part != "enacting"]
    return "enacting", *st.multiselect("Also keep", others, placeholder="Only the enacting text")


def _items(rows: pd.DataFrame, receipt: Receipt) -> None:
    widths = {"text": 640, "document": 110, "article": 60, "number": 65, "part": 85}
    config = {name: st.column_config.TextColumn(width=width) for name, width in widths.items()}
    st.dataframe(rows.head(MOST_ROWS), hide_index=True, height=280, column_config=config)
    if len(rows) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} are shown.")
    if details := receipt.details():
        st.warning(plain("\n".join(details[:20])))
