"""The methods report, as one file."""

import streamlit as st

from annotator.analysis.findings import documents
from annotator.analysis.report.build import ReportOptions, archive, build_report
from annotator.core import codebook, items
from annotator.core.study import Study
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.findings.grouping import choose_grouping, last_grouping


@lead_page
def show(study: Study) -> None:
    st.title("Report")
    if not items.count(study):
        frame.first("A report needs items first.", "imports", "Import items")
        return
    st.markdown(
        "The report is one file for your paper's appendix. It starts with a methods paragraph that you can adapt, and "
        "has the codebook, the sample, agreement, the classifier's scores and the shares. It also has the regressions "
        "that you added to it and the topics that you last saw."
    )
    writing = results.Computation(study, "report", build_report, {"options": _options(study)})
    if not (report := results.kept(writing, "Write the report", is_file=True)):
        return
    with st.container(horizontal=True):
        widgets.download("Report (HTML)", "report.html", lambda: report.html, mime="text/html")
        widgets.download("With tables as CSV and LaTeX (zip)", "report.zip", lambda: archive(report))
    frame.link("backups", "Keep a snapshot, so that these numbers can be had again")
    st.iframe(report.preview, height=900)


def _options(study: Study) -> ReportOptions:
    last = results.last_options(study, "report").get("options")
    last = last or ReportOptions(last_grouping(study), documents.named_column(study))
    columns, asked = [None, *items.columns(study)], codebook.current(study).categorical
    with st.container(horizontal=True):
        grouping = choose_grouping(study, "report by", last.grouping)
        place = columns.index(last.law_column) if last.law_column in columns else 0
        column = st.selectbox(
            "Shares of each document, by", columns, place, lambda name: name or "(no documents)", width=220
        )
        variable = None
        if column and len(names := [each.name for each in asked]) > 1:
            place = names.index(last.law_variable) if last.law_variable in names else 0
            variable = st.selectbox("Variable for the documents", names, place, width=300)
    named = st.checkbox(
        "Show coders' names and worker ids",
        last.names,
        help="Otherwise they are numbered, so that the report can be shared.",
    )
    return ReportOptions(grouping, column, variable, names=named)
