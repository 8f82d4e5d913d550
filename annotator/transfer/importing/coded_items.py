"""The items that a table of codings is about."""

from collections import defaultdict

import pandas as pd

from annotator.core import items
from annotator.core.study import Study
from annotator.transfer.importing import columns, conflicts
from annotator.transfer.importing.coding_tables import SHEET_COLUMN, ArrangedTable


def row_ids(arranged: ArrangedTable, study: Study | None) -> pd.Series:
    """The id of each row's item: its own, that of the study's item with its text, or a new one."""
    table, layout = arranged.cells, arranged.layout
    if layout.id:
        ids = table[layout.id]
        conflicts.check_not_rounded(ids, layout.id, arranged.receipt.source)
        # An id that a spreadsheet padded or wrote as 101.0 still means the item that is written 101.
        tidied = ids.str.strip()
        if tidied.str.endswith(".0").any():
            tidied = tidied.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
        if (differs := tidied != ids).any():
            known = items.numbers(study, [*ids[differs].unique(), *tidied[differs].unique()]) if study else {}
            meant = tidied.isin(known) | (tidied.isin(ids) & (not arranged.exact))
            return ids.mask(~ids.isin(known) & meant, tidied)
        return ids
    if not layout.text:
        return pd.Series([f"item {row}" for row in range(1, len(table) + 1)], index=table.index, dtype="str")
    texts = table[layout.text]
    conflicts.check_not_rounded(texts, layout.text, arranged.receipt.source)  # A "tweet" may be a tweet's id.
    stored = defaultdict(list)
    for chunk in items.chunks(study) if study else ():
        for id, text in chunk.loc[chunk["text"].isin(texts), ["id", "text"]].itertuples(index=False):
            stored[text].append(id)
    # A text that one coder has twice is two items.
    same = [name for name in (layout.text, layout.coder, layout.variable) if name]
    earlier = table.groupby(same).cumcount().tolist()
    if len(same) == 1 and not arranged.tool and arranged.alone:
        # A row is an item, with the id that an import of items would give it.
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


def item_rows(arranged: ArrangedTable, ids: pd.Series) -> pd.DataFrame:
    """Each item once for each text that the table gives it, with the columns that describe the item."""
    table, layout, receipt = arranged.cells, arranged.layout, arranged.receipt
    own = layout.unused(table.columns)
    if layout.shape == "by-coder":
        receipt.account_for("Left out", own)
        return pd.DataFrame({"id": layout.answers, "text": ""}, dtype="str")
    texts = table[layout.text] if layout.text else pd.Series("", index=table.index, dtype="str")
    own = [name for name in own if name != SHEET_COLUMN or arranged.alone]
    if own and not ids.is_unique:
        varying = table[own].where(table[own] != "").groupby(pd.factorize(ids)[0]).nunique().max() > 1
        receipt.account_for("Left out, as they differ between the rows of an item", varying.index[varying])
        own = [name for name in own if not varying[name]]
    receipt.account_for("Kept with the items", own)
    rows = columns.as_items(table, ids, texts.mask(columns.blank(texts), ""), own)
    return distinct_items(rows[~columns.blank(rows["id"]).to_numpy()])


def distinct_items(rows: pd.DataFrame) -> pd.DataFrame:
    """Texts that differ only in their spaces are one. Some files give the text only on an item's first row."""
    rows = rows.drop_duplicates(["id", "text"])
    if rows["id"].is_unique:
        return rows
    rows = rows[~rows.assign(text=rows["text"].map(_unspaced)).duplicated(["id", "text"]).to_numpy()]
    return rows[((rows["text"] != "") | ~rows["id"].duplicated(keep=False)).to_numpy()]


def with_stored_texts(held: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A text whose spaces or line ends a spreadsheet has changed is still the study's."""
    return items.as_stored(study, held, lambda old, new: _unspaced(old) == _unspaced(new))


def _unspaced(text: str) -> str:
    return " ".join(text.split())
