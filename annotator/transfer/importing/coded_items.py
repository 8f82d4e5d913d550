"""The items that a file of codings is about."""

from collections import defaultdict

import pandas as pd

from annotator.core import items
from annotator.core.study import Study
from annotator.transfer.importing import columns
from annotator.transfer.importing.coding_file import CodingFile
from annotator.transfer.importing.layout import Layout


def row_ids(file: CodingFile, study: Study | None) -> pd.Series:
    """The id of each row's item: its own, that of the study's item with its text, or a new one."""
    table, layout = file.table, file.layout
    if layout.id:
        ids = table[layout.id]
        # An id that a spreadsheet padded or wrote as 101.0 still means the item that is written 101.
        tidied = ids.str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
        if (differs := tidied != ids).any():
            known = items.numbers(study, [*ids[differs], *tidied[differs]]) if study else {}
            meant = tidied.isin(known) | (tidied.isin(ids) & (not file.own_export))
            return ids.mask(~ids.isin(known) & meant, tidied)
        return ids
    if not layout.text:
        return pd.Series([f"item {row}" for row in range(1, len(table) + 1)], index=table.index, dtype="str")
    texts = table[layout.text]
    stored = defaultdict(list)
    for chunk in items.chunks(study) if study else ():
        for id, text in chunk.loc[chunk["text"].isin(texts), ["id", "text"]].itertuples(index=False):
            stored[text].append(id)
    # A text that one coder has twice is two items.
    same = [
        name for name in (layout.text, layout.coder, layout.details(table.columns).get("variable")) if name
    ]
    earlier = table.groupby(same).cumcount().tolist()
    if len(same) == 1 and not file.tool:  # A row is an item: give it the id that an import of items would.
        made = columns.MadeIds()(table).tolist()
    else:
        made = [
            columns.numbered(columns.content_id([text]), seen + 1)
            for text, seen in zip(texts, earlier, strict=True)
        ]
    ids = [
        stored[text][seen] if seen < len(stored[text]) else new
        for text, seen, new in zip(texts.tolist(), earlier, made, strict=True)
    ]
    return pd.Series(ids, index=table.index, dtype="str").mask(columns.blank(texts), "")


def item_rows(table: pd.DataFrame, layout: Layout, ids: pd.Series) -> pd.DataFrame:
    """Each item once for each text that the file gives it, with the columns that describe the item."""
    if layout.shape == "by-coder":
        return pd.DataFrame({"id": layout.answers, "text": ""}, dtype="str")
    texts = table[layout.text] if layout.text else pd.Series("", index=table.index, dtype="str")
    ours = ("round", "version") if "kind" in table and "variable" in table else ()
    own = [name for name in layout.unused(table.columns) if name not in ours]
    if not ids.is_unique:
        varying = table[own].groupby(ids.to_numpy()).nunique().max() > 1
        own = [name for name in own if not varying[name]]
    rows = columns.as_items(table, ids, texts.mask(columns.blank(texts), ""), own)
    rows = rows[~columns.blank(rows["id"]).to_numpy()].drop_duplicates(["id", "text"])
    if not rows["id"].is_unique:
        rows = rows[~rows.assign(text=rows["text"].map(_unspaced)).duplicated(["id", "text"]).to_numpy()]
    # Some files give the text only on an item's first row.
    return rows[((rows["text"] != "") | ~rows["id"].duplicated(keep=False)).to_numpy()]


def with_stored_texts(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A text whose spaces or line ends a spreadsheet has changed is still the study's."""
    return items.as_stored(study, held, lambda old, new: _unspaced(old) == _unspaced(new))


def _unspaced(text: str) -> str:
    return " ".join(text.split())
