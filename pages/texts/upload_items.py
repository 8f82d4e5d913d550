"""The preview of items: a job for each column of a table, or the cut of documents."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from annotator.common.plurals import counted
from annotator.core.study import Study
from annotator.laws import PARTS
from annotator.transfer.importing import preview
from annotator.transfer.importing.columns import user_names
from annotator.transfer.importing.item_file import ItemOptions
from annotator.transfer.importing.items import import_items
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common.text import plain
from pages.texts.column_choices import (
    KEEP,
    LEAVE_OUT,
    Unanswered,
    ask_until_clear,
    choose_jobs,
    having,
    only,
    show_account,
)

CUTS = {
    "paragraphs": "Paragraphs",
    "sentences": "Sentences",
    "provisions": "Provisions of a law",
    "articles": "Articles of a law",
}
DOCUMENT_CUTS: dict[str | None, str] = {
    None: "Automatic: laws into provisions, other documents whole",
    "documents": "Keep each file whole",
}
DOCUMENT_CUTS.update(CUTS.items())
SHOW = "Show to coders"
MOST_ROWS = 2_000


def tables(study: Study | None, uploads: Uploads, options: ItemOptions, counts: bool = True) -> Importer:
    """Without `counts`, only the first rows are read."""
    first, key = uploads.paths[0], f"{uploads.paths} {options}"
    shown, options = ask_until_clear(
        lambda tried: uploads.read(preview.table_preview, first, tried), options, key
    )
    jobs = {name: job for name, job in ((shown.file.id, "Id"), (shown.file.text, "Text")) if name}
    chosen = choose_jobs(
        shown.file.head, ["Text", "Id", KEEP, *[SHOW] * counts, LEAVE_OUT], jobs, f"{key} {jobs}"
    )
    text, id = only(chosen, jobs, "Text"), only(chosen, jobs, "Id")
    if not text:
        raise Unanswered("Choose “Text” above the column that is to be coded.")
    if counts:
        st.caption(
            f"Coders see only the text. Choose “{SHOW}” above any column that they need, such as the sentence before."
        )
    # What the user left alone is found for each file anew.
    options = replace(
        options,
        text=options.text if text == shown.file.text else text,
        id=None if id == (shown.file.id or "") else id,
        leave_out=having(chosen, LEAVE_OUT),
        show=tuple(user_names(having(chosen, SHOW), ["id", "text"])),
    )
    with st.container(horizontal=True):
        split = st.selectbox(
            "Cut each text into",
            [None, *CUTS],
            format_func=lambda cut: CUTS.get(cut, "Do not cut"),
            width=260,
        )
        options = replace(
            options, split=split, parts=_parts() if split in ("provisions", "articles") else options.parts
        )
    if split:
        _items(uploads.read(preview.table_preview, first, options).items)
    if counts:
        paths = tuple(uploads.paths)

        def check(tried: ItemOptions) -> list:
            return uploads.remember(
                (tried, study and study.revision), lambda: preview.checked_items(paths, tried, study)
            )

        receipts, options = ask_until_clear(check, options, f"all {key}")
        st.write(f"**{preview.items_summary(receipts)}**")
        show_account(receipts)
    return lambda study, progress: uploads.noted(import_items(study, uploads.paths, options, progress))


def documents(uploads: Uploads) -> Importer:
    left, right = st.columns(2)
    split = left.selectbox("Cut into", list(DOCUMENT_CUTS), format_func=DOCUMENT_CUTS.__getitem__)
    pieces, receipt = uploads.read(preview.document_preview, tuple(uploads.paths), split)
    has_laws = (pieces["part"] != "").any()
    with right:
        parts = _parts() if has_laws else ItemOptions.parts
    keep = pieces["part"].isin([*parts, ""])
    kept, dropped = pieces[keep], pieces[~keep]
    titles = [counted(len(kept), "item"), counted(pieces["document"].nunique(), "document")]
    items, files, *rest = st.tabs(titles + [f"{len(dropped):,} left out"] * bool(has_laws))
    shown = ["document", "article", "number", "text", "part"] if has_laws else ["document", "text"]
    with items:
        _items(kept[shown[:-1] if has_laws and len(parts) == 1 else shown])
    files.dataframe(preview.document_counts(kept), hide_index=True)
    for tab in rest:
        with tab:
            st.caption(
                "Titles, recitals, signatures, annexes and notes are imported only if you choose to keep them."
            )
            _items(dropped[shown])
    if receipt.notes:
        st.warning(plain("\n".join(receipt.notes[:20])))
    options = ItemOptions(split=split, parts=parts)
    return lambda study, progress: import_items(study, uploads.paths, options, progress)


def _parts() -> tuple[str, ...]:
    others = [part for part in PARTS if part != "enacting"]
    return "enacting", *st.multiselect("Also keep", others, placeholder="Only the enacting text")


def _items(rows: pd.DataFrame) -> None:
    widths = {"text": 640, "document": 110, "article": 60, "number": 65, "part": 85}
    config = {name: st.column_config.TextColumn(width=width) for name, width in widths.items()}
    st.dataframe(rows.head(MOST_ROWS), hide_index=True, height=280, column_config=config)
    if len(rows) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS:,} are shown.")
