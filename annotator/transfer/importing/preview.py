"""What an import would store, for the user to check first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator.common.plurals import counted
from annotator.core.codebook import Codebook
from annotator.core.codebook.model import label_text
from annotator.files.names import listed
from annotator.files.tables import read_chunks
from annotator.transfer.importing import columns, proposal, tools, unnamed
from annotator.transfer.importing.answers import find_variable
from annotator.transfer.importing.item_file import ItemOptions, item_chunks, open_items
from annotator.transfer.importing.items import read_documents
from annotator.transfer.importing.prepared import Prepared
from annotator.transfer.importing.receipt import Receipt

ROWS = 200


@dataclass(frozen=True)
class TablePreview:
    columns: list[str]
    text: str
    id: str | None
    items: pd.DataFrame  # the first few
    receipt: Receipt


def table_preview(path: Path, options: ItemOptions) -> TablePreview:
    receipt = Receipt(path.name)
    file = open_items(path, options, receipt)
    first = replace(file, head=file.head.head(20 if options.split else ROWS), rest=iter(()))
    shown = next(item_chunks(first, options, receipt))
    return TablePreview(list(file.head.columns), file.text, file.id, shown.head(ROWS), receipt)


def document_preview(paths: Sequence[Path], split: str) -> tuple[pd.DataFrame, Receipt]:
    """Every piece of the documents, of whatever part."""
    from annotator import laws

    receipt = Receipt("")
    return read_documents(paths, ItemOptions(split=split, parts=tuple(laws.PARTS)), receipt), receipt


def document_counts(pieces: pd.DataFrame) -> pd.DataFrame:
    """Articles and items for each document."""
    articles = pieces["article"].mask(pieces["article"] == "").groupby(pieces["document"], sort=False)
    return pd.DataFrame({"articles": articles.nunique(), "items": articles.size()}).reset_index()


def holds_codings(path: Path, sheet: str | None, encoding: str | None) -> bool:
    """Whether a table is first of all one of codings: it names coders, or has labels and no texts."""
    head = next(read_chunks(path, sheet, encoding=encoding, on_bad_row=lambda row, reason: None))
    if export := tools.recognise(head):
        return bool(export.layout.answers) and not export.codings.empty
    layout = proposal.propose(head.head(columns.SAMPLE_ROWS), Codebook())
    by_people = layout.coder is not None or (layout.shape == "wide" and unnamed.names_coders(layout.answers))
    return bool(layout.answers) and (by_people or layout.text is None)


def summary(prepared: Prepared) -> str:
    rows = prepared.codings
    variables = ", ".join(f"{variable.name} ({variable.kind})" for variable in prepared.variables)
    return (
        f"{counted(len(rows), 'coding')} of {counted(rows['item_id'].nunique(), 'item')} "
        f"by {counted(rows['coder'].nunique(), 'coder')}, on {variables}."
    )


def lacking(prepared: Prepared, book: Codebook) -> str:
    """What the codebook's own variables would need in order to hold the codings."""
    needs = []
    for needed in prepared.variables:
        if stored := find_variable(book, needed.name):
            needs += [category.name for category in needed.categories[len(stored.categories) :]]
            needs += [f"several answers to {stored.name}"] * (needed.kind != stored.kind)
    return listed(needs)


def coder_counts(prepared: Prepared) -> pd.DataFrame:
    """Columns: "in the file", codings, coder, role."""
    found = prepared.codings.groupby("coder", sort=False)["role"].agg(["size", "first"])
    return _editable(found["size"], "coder").assign(role=found["first"].array)


def named_experts(prepared: Prepared) -> dict[str, str]:
    """The role to propose for coders such as "expert_1", where the file gives no roles."""
    rows = prepared.codings
    people = rows["coder"].unique() if (rows["role"] == "crowd").all() else ()
    return {name: "expert" for name in people if re.match(r"(?i)expert(?![a-z])", name)}


def category_counts(prepared: Prepared) -> pd.DataFrame:
    """Columns: "in the file", codings, category."""
    used = Counter(name for label in prepared.codings["label"].tolist() for name in label)
    rows = _editable(pd.Series(prepared.no_answers + used, dtype=int).sort_index(), "category")
    return rows.assign(category=rows["category"].where(rows["category"].isin(used), ""))


def _editable(counts: pd.Series, column: str) -> pd.DataFrame:
    found = counts.index.astype("str")
    return pd.DataFrame({"in the file": found, "codings": counts.array, column: found})


def changes(before: pd.DataFrame, after: pd.DataFrame, column: str) -> dict[str, str]:
    """The cells that the user edited in one of these tables, by the name in the file."""
    edited = after[column].fillna("")
    return dict(
        zip(before["in the file"][edited != before[column]], edited[edited != before[column]], strict=True)
    )


def first_codings(prepared: Prepared) -> pd.DataFrame:
    rows = prepared.codings.sort_index(kind="stable").head(ROWS)
    return rows[["item_id", "coder", "role", "variable"]].assign(label=rows["label"].map(label_text).array)
