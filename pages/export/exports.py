"""Download a study's data."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.core import items
from annotator.core.study import Study
from annotator.files.writing import FORMATS
from annotator.transfer.exporting import export, tables
from annotator.transfer.exporting.tables import ExportOptions
from pages.common import frame, results, widgets
from pages.common.frame import lead_page

TABLES = {
    "labels": "A row for each item, with people's final label, who decided it and how far coders agreed.",
    "codings": "Each coder's answers, for your own agreement statistics.",
    "predictions": "The model's answer for every item, out of fold where people coded it.",
    "items": "The texts with your ids and columns.",
    "history": "Every answer ever given, with notes: changed, unsure, skipped and practice ones too.",
}


@lead_page
def show(study: Study) -> None:
    st.title("Export data")
    if not items.count(study):
        frame.first("There is nothing to export yet.", "imports", "Import items")
        return
    extension = st.radio("Format", list(FORMATS), format_func=FORMATS.__getitem__, horizontal=True)
    with st.container(horizontal=True, gap="medium"):
        wide = st.checkbox("Codings with a column for each coder")
        anonymous = st.checkbox("Replace coders' names by numbers")
        verbatim = st.checkbox(
            "Verbatim texts, for R and pandas",
            help="In CSV, a text that starts with =, +, - or @ gets an apostrophe so that no spreadsheet "
            "runs it as a formula. This leaves it out.",
        )
    options = ExportOptions(wide=wide, anonymous=anonymous, verbatim=verbatim)
    predictable = [variable.name for variable in tables.predictable(study, tables.variables(study, None))]
    for name, description in TABLES.items():
        with _row(name.capitalize(), description):
            if name == "predictions" and not predictable:
                st.caption("Once items are coded", width="content")
            else:
                _download(study, name, extension, options)

    st.subheader("Packages")
    with _row("Replication package", "Data, codebook, settings, seed, versions and a data dictionary."):
        keep = st.checkbox("Keep names and worker ids")
        _download(study, "replication", ".zip", replace(options, anonymous=not keep))
    with _row("Train and test files", "People's labels, ready for Hugging Face `datasets`."):
        if not predictable:
            st.caption("Once items are coded", width="content")
            return
        variable = predictable[0]
        if len(predictable) > 1:
            variable = st.selectbox("Variable", predictable, width=200, label_visibility="collapsed")
        _download(study, "dataset", ".zip", ExportOptions(variable))


def _row(title: str, description: str) -> DeltaGenerator:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    row.markdown(f"**{title}**  \n{description}", width="stretch")
    return row


def _download(study: Study, name: str, extension: str, options: ExportOptions) -> None:
    """One click where that is quick and cannot be refused; else a job, which can explain itself."""
    label, file = f"Download {name}", f"{study.path.stem}-{name}{extension}"
    wanted: dict = {"name": name, "extension": extension, "options": options}
    if export.is_immediate(study, name, extension):
        widgets.download(
            label, file, lambda: export.export_bytes(study, name, extension, replace(options, fit=False))
        )
    elif data := results.kept(
        results.Computation(study, f"export {name}", export.export_bytes, wanted),
        f"Prepare {name}",
        is_file=True,
        type="secondary",
    ):
        widgets.download(label, file, lambda: data, type="primary")
