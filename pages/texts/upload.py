"""Upload, preview and import: on the home page for a new study, and on the Import page for an open one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from annotator.common.errors import UserError
from annotator.common.progress import bar_length
from annotator.core.study import About, Study
from annotator.transfer.importing.receipt import Receipt, left_out_table
from annotator.transfer.importing.sheets import sheets_to_read
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common.text import plain
from pages.texts.column_choices import Unanswered

TEXT_FORMATS = (
    "Texts can come as a table (Excel, CSV, JSON, Stata, SPSS, R), as documents (PDF, Word, HTML, text), or as a "
    "download from social media, Nexis, Factiva or a literature database. Put a folder in a zip."
)
FORMATS = f"{TEXT_FORMATS} Codings can come from a spreadsheet, a survey, MTurk or another labelling tool."
ITEMS, CODINGS = "Texts to code", "Answers that coders have already given"
MOST_RECEIPTS = 10
HEADER_ROWS = {None: "Detected", 0: "None", 1: "One row", 2: "Two rows"}


def new_study(new_path: Callable[[str], Path]) -> Path | None:
    """The new study's path, once the user has made it."""
    if (uploads := uploaded(FORMATS)) is None:
        return None
    if (importer := _settled(uploads, None)) is None:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        proposed = (
            uploads.paths[0].stem if len(uploads.paths) == 1 else f"Study of {len(uploads.paths)} files"
        )
        title = st.text_input("Name of the study", proposed, max_chars=100, width=400).strip()
        start = st.button("Create the study", type="primary", disabled=not title)
    if not start:
        return None
    path = new_path(title)
    with Study.creating(path, About(title=title)) as study:
        st.session_state["receipts"] = _run(importer, study)
    return path


def add_to(study: Study) -> None:
    if (uploads := uploaded(FORMATS)) is None:
        return
    if (importer := _settled(uploads, study)) and st.button("Import", type="primary"):
        import_now(importer, study)


def _settled(uploads: Uploads, study: Study | None) -> Importer | None:
    try:
        return preview(uploads, study)
    except Unanswered as waiting:
        st.info(plain(waiting))
        return None


def import_now(importer: Importer, study: Study) -> None:
    """Store what was previewed, empty the uploader and draw the page again, for `show_receipts`."""
    st.session_state["receipts"] = _run(importer, study)
    # A new key is the only way to empty an uploader.
    st.session_state["uploader"] = st.session_state.get("uploader", 0) + 1
    st.rerun()


def show_receipts() -> None:
    """Account for the last import: once, or until it is dismissed if rows were left out."""
    receipts: list[Receipt] = st.session_state.pop("receipts", [])
    for receipt in receipts[:MOST_RECEIPTS]:
        box = st.warning if receipt.left_out else st.success
        box(
            plain(
                "\n".join(
                    [receipt.summary(), *receipt.rows_left_out()]
                    if receipt.rows_used
                    else [receipt.summary(), *receipt.details()]
                )
            )
        )
    if len(receipts) > MOST_RECEIPTS:
        st.success(f"{len(receipts) - MOST_RECEIPTS:,} more tables were imported.")
    if any(receipt.left_out for receipt in receipts):
        from pages.common import widgets

        with st.expander("Rows left out"):
            widgets.table(left_out_table(receipts), "left-out")
        st.session_state["receipts"] = receipts
        st.button("Dismiss", on_click=st.session_state.pop, args=("receipts", None))


def uploaded(formats: str = TEXT_FORMATS) -> Uploads | None:
    """Draw the uploader, and return its files once there are any."""
    key = f"upload {st.session_state.get('uploader', 0)}"
    files = st.file_uploader("Your files", accept_multiple_files=True, key=key, label_visibility="collapsed")
    if not files:
        st.caption(formats)
        st.session_state.pop("uploads", None)
        return None
    ids = [file.file_id for file in files]
    if st.session_state.get("uploads", (None,))[0] != ids:
        uploads = Uploads()
        for file in files:
            uploads.add(file.name, file.getbuffer())
        st.session_state["uploads"] = ids, uploads
    return st.session_state["uploads"][1]


def preview(uploads: Uploads, study: Study | None, items_only: bool = False) -> Importer:
    """Draw what the files hold and the choices about them."""
    from annotator.transfer.importing.item_file import ItemOptions
    from annotator.transfer.importing.items import documents_among
    from annotator.transfer.importing.options import CodingOptions
    from annotator.transfer.importing.preview import holds_codings
    from pages.texts import upload_codings, upload_items

    with st.spinner("Reading"):
        documents = uploads.read(documents_among, tuple(uploads.paths), ItemOptions())
        if documents and len(documents) < len(uploads.paths):
            raise UserError(
                "These files mix tables and documents; upload one kind first and add the other afterwards."
            )
        if documents:
            return upload_items.documents(uploads)
        first = uploads.paths[0]
        row = st.container(horizontal=True, gap="large", vertical_alignment="bottom")
        kind_place = row.container(width="stretch")
        with row:
            reading = _reading(uploads)
        coded = not items_only and uploads.read(holds_codings, first, *reading.values())
        if not items_only:
            kinds = [ITEMS, CODINGS]
            coded = (
                kind_place.radio(
                    "The file holds", kinds, int(coded), horizontal=True, key=f"kind {first} {reading}"
                )
                == CODINGS
            )
        if coded:
            return upload_codings.form(study, uploads, CodingOptions(**reading))
        return upload_items.tables(study, uploads, ItemOptions(**reading), counts=not items_only)


def _reading(uploads: Uploads) -> dict[str, Any]:
    """The sheet, the encoding and the rows of names, each None unless the user has chosen."""
    from annotator.files import tables
    from annotator.files.decoding import USUAL_ENCODINGS

    first, reading = uploads.paths[0], dict[str, Any].fromkeys(("sheet", "encoding", "header_rows"))
    is_text, alone = first.suffix.lower() in (".csv", ".tsv", ".tab", ".txt"), len(uploads.paths) == 1
    if alone and len(sheets := uploads.read(tables.sheet_names, first)) > 1:
        usual = ", ".join(name or "" for name in uploads.read(sheets_to_read, first, None)[0])
        reading["sheet"] = st.selectbox("Sheet", sheets, None, placeholder=usual, width=240)
    with st.popover("Does it look wrong?"):
        if is_text:
            hint = "Choose one if accents look wrong. Files from Windows in Western Europe and America are cp1252."
            reading["encoding"] = st.selectbox(
                "Encoding", USUAL_ENCODINGS, None, placeholder="Detected", help=hint
            )
        if alone and len(lists := uploads.read(tables.record_lists, first)) > 1:
            reading["sheet"] = st.selectbox(
                "The list that holds the records", lists, None, placeholder="Detected"
            )
        else:
            reading["header_rows"] = st.selectbox(
                "How many rows hold the column names?", HEADER_ROWS, format_func=HEADER_ROWS.__getitem__
            )
    return reading


def _run(importer: Importer, study: Study) -> list[Receipt]:
    bar = st.progress(0.0, "Importing")

    def progress(fraction: float, message: str) -> None:
        bar.progress(bar_length(fraction), plain(message))

    try:
        return importer(study, progress)
    finally:
        bar.empty()
