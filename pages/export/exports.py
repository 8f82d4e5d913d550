"""Download a study's data."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.core import items, machines
from annotator.core.study import Study
from annotator.files.writing import FORMATS
from annotator.transfer.exporting import export, tables
from annotator.transfer.exporting.tables import ExportOptions
from pages.common import frame, results, widgets
from pages.common.frame import lead_page

TABLES = {
    "codings": "A row for each answer of each coder, LLMs included, for your own agreement statistics.",
    "predictions": "The classifier's answer for every item, made without seeing that item's own label.",
    "items": "The texts with your ids and columns.",
    "history": "Every answer ever given, with notes: changed, unsure, skipped and practice ones too.",
    "evidence": "The passages that coders marked, each with its place in the text.",
    "machines": "Each LLM's prompt, model, settings, dates and tokens.",
}


@lead_page
def show(study: Study) -> None:
    st.title("Data")
    if not items.count(study):
        frame.first("There is nothing to export yet.", "imports", "Import texts")
        return
    extension = st.radio("Format", list(FORMATS), format_func=FORMATS.__getitem__, horizontal=True)
    main = _row(
        "Your data for analysis",
        "A row for each item, with its text, people's final labels, any LLM's answers and your own columns.",
    )
    st.caption(
        "Items that nobody has coded have no label in this file. The classifier's answers for them are under "
        "Predictions below. To correct your own estimates with those, use the data on the Shares page."
    )
    st.subheader("Other tables")
    with st.container(horizontal=True, gap="medium"):
        wide = st.checkbox("Codings with a column for each coder")
        anonymous = st.checkbox("Replace coders' names by numbers")
        verbatim = extension in (".csv", ".tsv") and st.checkbox(
            "Leave texts exactly as they are, for R and Python",
            help="In CSV, a text that starts with =, +, - or @ gets an apostrophe so that no spreadsheet "
            "runs it as a formula. This leaves it out, in every file on this page.",
        )
    options = ExportOptions(wide=wide, anonymous=anonymous, verbatim=verbatim)
    with main:
        _download(study, "labels", extension, replace(options, wide=False), main=True)
    variables = tables.variables(study, None)
    predictable = [variable.name for variable in tables.predictable(study, variables)]
    absent = {
        "evidence": not any(variable.evidence for variable in variables),
        "machines": not machines.described(study),
    }
    for name, description in TABLES.items():
        if not absent.get(name):
            with _row(name.capitalize(), description):
                if name == "predictions" and not predictable:
                    st.caption("Available once items are coded", width="content")
                else:
                    _download(study, name, extension, options)

    st.subheader("Packages")
    with _row(
        "Replication package",
        "All tables, the codebook, the settings and a dictionary of the columns, for a data archive.",
    ):
        keep = st.checkbox("Keep names and worker ids")
        _download(study, "replication", ".zip", replace(options, anonymous=not keep))
    with _row(
        "Train and test files", "People's labels, divided for training your own model with Hugging Face."
    ):
        if not predictable:
            st.caption("Available once items are coded", width="content")
            return
        variable = predictable[0]
        if len(predictable) > 1:
            variable = st.selectbox("Variable", predictable, width=200, label_visibility="collapsed")
        _download(study, "dataset", ".zip", ExportOptions(variable))


def _row(title: str, description: str) -> DeltaGenerator:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    row.markdown(f"**{title}**  \n{description}", width="stretch")
    return row


def _download(study: Study, name: str, extension: str, options: ExportOptions, main: bool = False) -> None:
    """One click where that is quick and cannot be refused; else a job, which can explain itself.

    The `main` file is prepared unasked, so that it too takes one click.
    """
    label, file = f"Download {name}", f"{study.path.stem}-{name}{extension}"
    wanted: dict = {"name": name, "extension": extension, "options": options}
    if export.is_immediate(study, name, extension):
        widgets.download(
            label,
            file,
            lambda: export.export_bytes(study, name, extension, replace(options, fit=False)),
            type="primary" if main else "secondary",
        )
    elif data := results.kept(
        results.Computation(study, f"export {name}", export.export_bytes, wanted),
        f"Prepare {name}",
        at_once=main,
        is_file=True,
        type="secondary",
    ):
        widgets.download(label, file, lambda: data, type="primary")
