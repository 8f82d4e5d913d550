"""Upload, preview and import: on the home page for a new study, and on the Import page for an open one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from annotator.common.errors import UserError
from annotator.core.study import About, Study
from annotator.transfer.importing.receipt import Receipt, left_out_table
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common.text import plain

TEXT_FORMATS = (
    "Texts: CSV, Excel, JSON, Parquet, Stata, SPSS, R or Twitter exports. "
    "Laws: PDF, Word, HTML, XML or text, also in a zip."
)
FORMATS = f"{TEXT_FORMATS} Codings: a spreadsheet, or a file from MTurk, Qualtrics, Label Studio, doccano or Prodigy."
ITEMS, CODINGS = "Items to code", "Codings, with any texts"


def new_study(new_path: Callable[[str], Path]) -> Path | None:
    """The new study's path, once the user has made it."""
    if (uploads := uploaded(FORMATS)) is None:
        return None
    importer = preview(uploads, None)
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
    importer = preview(uploads, study)
    if st.button("Import", type="primary"):
        import_now(importer, study)


def import_now(importer: Importer, study: Study) -> None:
    """Store what was previewed, empty the uploader and draw the page again, for `show_receipts`."""
    st.session_state["receipts"] = _run(importer, study)
    # A new key is the only way to empty an uploader.
    st.session_state["uploader"] = st.session_state.get("uploader", 0) + 1
    st.rerun()


def show_receipts() -> None:
    """Account for the last import: once, or until it is dismissed if rows were left out."""
    receipts: list[Receipt] = st.session_state.pop("receipts", [])
    for receipt in receipts:
        box = st.warning if receipt.left_out else st.success
        box(plain("\n".join([receipt.summary(), *receipt.details()])))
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
    from annotator.files.tables import sheet_names
    from annotator.transfer.importing.item_file import ItemOptions
    from annotator.transfer.importing.items import is_document
    from pages.texts import upload_codings, upload_items

    with st.spinner("Reading"):
        documents = [path for path in uploads.paths if uploads.read(is_document, path, ItemOptions())]
        if documents and len(documents) < len(uploads.paths):
            raise UserError(
                "These files mix tables and laws; upload one kind first and add the other afterwards."
            )
        if documents:
            return upload_items.documents(uploads)
        first = uploads.paths[0]
        sheets = uploads.read(sheet_names, first) if len(uploads.paths) == 1 else []
        left, right = st.columns([3, 1])
        with right:
            encoding = _encoding(uploads.paths)
        with left, st.container(horizontal=True, gap="large"):
            sheet = st.selectbox("Sheet", sheets, width=240) if len(sheets) > 1 else None
            kind = ITEMS if items_only else _kind(uploads, first, sheet, encoding)
        draw = partial(upload_codings.form, study) if kind == CODINGS else upload_items.tables
        return draw(uploads, sheet, encoding)


def _kind(uploads: Uploads, path: Path, sheet: str | None, encoding: str | None) -> str:
    from annotator.transfer.importing.preview import holds_codings

    coded = uploads.read(holds_codings, path, sheet, encoding)
    return st.radio("Import as", [ITEMS, CODINGS], int(coded), horizontal=True, key=f"kind {path} {sheet}")


def _encoding(paths: Sequence[Path]) -> str | None:
    from annotator.files.decoding import USUAL_ENCODINGS

    if paths[0].suffix.lower() not in (".csv", ".tsv", ".tab", ".txt"):
        return None
    hint = "Choose one only if accents look wrong in the preview. Western Windows files are cp1252."
    return st.selectbox("Encoding", USUAL_ENCODINGS, None, placeholder="Detected", help=hint)


def _run(importer: Importer, study: Study) -> list[Receipt]:
    bar = st.progress(0.0, "Importing")

    def progress(fraction: float, message: str) -> None:
        bar.progress(min(fraction, 1.0), plain(message))

    try:
        return importer(study, progress)
    finally:
        bar.empty()
