"""What an import would store, for the user to check first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator import laws
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.files.tables import read_chunks
from annotator.transfer.importing import columns, tools, vocabulary
from annotator.transfer.importing.item_file import ItemFile, ItemOptions, item_chunks, open_items
from annotator.transfer.importing.items import read_documents, read_tables
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.layouts.proposal import propose_layout
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan import ImportPlan
from annotator.transfer.importing.receipt import Receipt

ROWS = 200
IN_FILE = "In the file"


@dataclass(frozen=True)
class TablePreview:
    file: ItemFile  # of the first rows alone
    items: pd.DataFrame


def table_preview(path: Path, options: ItemOptions) -> TablePreview:
    receipt = Receipt(path.name)
    file = open_items(path, options, receipt)
    first = replace(
        file,
        head=file.head.head(20 if options.split else ROWS),
        rest=iter(()),
        id=None if options.split else file.id,
    )
    try:
        shown = next(item_chunks(first, options, receipt))
    except UserError:  # `checked_items` says what is wrong, under the choices that can mend it.
        shown = pd.DataFrame()
    return TablePreview(replace(first, id=file.id), shown.head(ROWS))


def checked_items(paths: Sequence[Path], options: ItemOptions, study: Study | None) -> list[Receipt]:
    """The receipts that importing these tables would give. It refuses whatever the import would."""
    seen: dict[str, int] = {}

    def count(chunks: Iterator[pd.DataFrame], _: Receipt) -> items.AddedItems:
        added = offered = 0
        completed: dict[int, list[str]] = {}
        for chunk in chunks:
            fates = items.fates(study, chunk)
            for id, text, fate in zip(chunk["id"].tolist(), chunk["text"].tolist(), fates, strict=True):
                added += fate == "new" and id not in seen
                if seen.setdefault(id, hash(text)) != hash(text):
                    raise items.IdConflict(id)
                if fate == "completed":
                    completed[len(completed)] = []
            offered += len(chunk)
        return items.AddedItems(added, offered - added, filled=completed)

    return read_tables(paths, options, count)


def items_summary(receipts: Sequence[Receipt]) -> str:
    new, there = (
        sum(each.items_added for each in receipts),
        sum(each.items_already_there for each in receipts),
    )
    left_out = sum(len(each.left_out) for each in receipts)
    sentences = [f"This adds {counted(new, 'new item')}."]
    sentences += [
        f"It skips {counted(there, 'row')} that the study has already or that the file repeats."
    ] * bool(there)
    return " ".join(sentences + [f"It leaves out {counted(left_out, 'row')}."] * bool(left_out))


def document_preview(paths: Sequence[Path], split: str | None) -> tuple[pd.DataFrame, Receipt]:
    """Every piece of the documents, of whatever part."""
    receipt = Receipt("")
    return read_documents(paths, ItemOptions(split=split, parts=tuple(laws.PARTS)), receipt), receipt


def document_counts(pieces: pd.DataFrame) -> pd.DataFrame:
    """Items, and for laws articles, in each document."""
    articles = pieces["article"].mask(pieces["article"] == "").groupby(pieces["document"], sort=False)
    counts = pd.DataFrame({"articles": articles.nunique(), "items": articles.size()}).reset_index()
    return counts if counts["articles"].any() else counts.drop(columns="articles")


def holds_codings(path: Path, sheet: str | None, encoding: str | None, header_rows: int | None) -> bool:
    """Whether a table is first of all one of codings: it names coders, or has no texts."""
    try:
        head = next(
            read_chunks(
                path, sheet, encoding=encoding, header_rows=header_rows, on_bad_row=lambda row, reason: None
            )
        )
    except UserError:
        return False
    if export := tools.recognise(head):
        return not export.item_texts or bool(export.layout.answers) and not export.codings.empty
    try:
        layout = propose_layout(
            Clues(path.name, head.head(columns.SAMPLE_ROWS), CodingOptions(), StudyNames())
        )
    except UserError:
        return columns.propose_text(head, prose_only=True) is None or any(map(_names_coders, head.columns))
    return bool(layout.answers) and (
        layout.coder is not None or layout.shape not in ("long", "indicators") or layout.text is None
    )


def _names_coders(heading: str) -> bool:
    return bool(headings.CODER_WORD.search(heading))


def summary(plan: ImportPlan) -> str:
    rows, states = plan.codings, plan.codings["state"].value_counts()
    new_items = sum(receipt.items_added for receipt in plan.receipts)
    sentences = [
        f"The import finds {counted(len(rows), 'coding')} of {counted(rows['item_id'].nunique(), 'item')} "
        f"by {counted(rows['coder'].nunique(), 'coder')}.",
        f"It adds {counted(int(states.get('new', 0)), 'new coding')} and {counted(new_items, 'new item')}.",
    ]
    return " ".join(
        sentences
        + [f"It changes {counted(int(states.get('changed', 0)), 'earlier answer')}."] * ("changed" in states)
    )


def variable_table(plan: ImportPlan) -> pd.DataFrame:
    sizes = plan.codings["variable"].value_counts()
    rows = [(each.name, each.kind, sizes[each.name], listed(each.names, 100)) for each in plan.variables]
    return pd.DataFrame(rows, columns=["Variable", "Kind", "Codings", "Categories, in order"])


def coder_roles(plan: ImportPlan) -> dict[str, str]:
    return dict(plan.codings[["coder", "role"]].drop_duplicates().to_numpy().tolist())


def coder_counts(plan: ImportPlan) -> pd.DataFrame:
    found = plan.codings.groupby("named", sort=False)["role"].agg(["size", "first"])
    return _editable(found["size"], "Coder").assign(Role=found["first"].array)


def likely_roles(plan: ImportPlan, known: StudyNames) -> dict[str, str]:
    """The role to propose for each new coder, by their name, unless the files give roles."""

    def role(name: str) -> str:
        if headings.MACHINE.search(name):
            return "model"
        return "expert" if re.match(r"(?i)expert(?![a-z])", name) else "crowd"

    names = () if plan.has_roles else plan.codings["named"].unique()
    return {name: role(name) for name in names if name not in known.coders}


def likely_variable(variable: Variable, known: StudyNames) -> str:
    """The variable to propose in place of a new one: the codebook's only one with these categories, if in words."""
    used = set(map(vocabulary.key, variable.names))
    fitting = [each.name for each in known.book.asked if used <= set(map(vocabulary.key, each.names))]
    telling = not all(map(vocabulary.number, used - vocabulary.YES - vocabulary.NO))
    is_new = not known.is_variable(variable.name)
    return fitting[0] if is_new and telling and len(fitting) == 1 else variable.name


def category_counts(plan: ImportPlan) -> pd.DataFrame:
    used = Counter[str]()
    for label, count in plan.codings["label"].value_counts().items():
        used.update(dict.fromkeys(label if isinstance(label, tuple) else (), count))
    rows = _editable(pd.Series(plan.no_answers + used, dtype=int).sort_index(), "Category")
    return rows.assign(Category=rows["Category"].where(rows["Category"].isin(used), ""))


def _editable(counts: pd.Series, column: str) -> pd.DataFrame:
    found = counts.index.astype("str")
    return pd.DataFrame({IN_FILE: found, "Codings": counts.array, column: found})


def changes(before: pd.DataFrame, after: pd.DataFrame, column: str) -> dict[str, str]:
    """The cells that the user edited in one of these tables, by the name in the file."""
    edited = after[column].fillna("")
    return dict(zip(before[IN_FILE][edited != before[column]], edited[edited != before[column]], strict=True))


def first_codings(plan: ImportPlan) -> pd.DataFrame:
    rows = plan.codings.sort_index(kind="stable").head(ROWS)
    return rows[["item_id", "coder", "role", "variable"]].assign(
        label=vocabulary.each(rows["label"], label_text)
    )
