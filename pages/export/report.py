"""The methods report, as one file."""

import streamlit as st

from annotator.analysis.findings import laws
from annotator.analysis.report.build import ReportOptions, archive, build_report
from annotator.core import codebook, items
from annotator.core.study import Study
from annotator.runtime import jobs
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.findings.grouping import choose_grouping


@lead_page
def show(study: Study) -> None:
    st.title("Report")
    if not items.count(study):
        frame.first("A report needs items first.", "imports", "Import items")
        return
    st.markdown(
        "One file with a methods paragraph to adapt, the codebook, sampling design, coders, agreement, model "
        "quality, findings, versions and seed. It has the topics too, once you have found some."
    )
    options = _options(study)
    if st.button("Write the report", type="primary"):
        jobs.start(study, "report", build_report, options=options)
    if not (report := widgets.job_result(study, "report")):
        return
    if (job := jobs.status(study, "report")) and job.revision != study.revision:
        st.warning("The study has changed since this report was written; write it again for today's numbers.")
    with st.container(horizontal=True):
        widgets.download("Report (HTML)", "report.html", lambda: report.html, mime="text/html")
        widgets.download("With tables as CSV and LaTeX (zip)", "report.zip", lambda: archive(report))
    frame.link("backups", "Keep a snapshot, so that these numbers can be had again")
    st.iframe(report.preview, height=900)


def _options(study: Study) -> ReportOptions:
    columns, asked = ["", *items.columns(study)], codebook.current(study).asked
    with st.container(horizontal=True):
        grouping = choose_grouping(study, "report by")
        place = columns.index(laws.named_column(study) or "")
        column = st.selectbox(
            "Ratios of laws by", columns, place, lambda name: name or "leave out", width=220
        )
        variable = category = None
        if column and asked:
            pairs = [(each.name, name) for each in asked for name in each.names]
            usual = pairs.index((asked[0].name, asked[0].category_of_interest.name))
            variable, category = st.selectbox("Ratios of", pairs, usual, ": ".join, width=300)
    names = st.checkbox(
        "Show coders' names and worker ids",
        help="Otherwise they are numbered, so that the report can be shared.",
    )
    return ReportOptions(grouping, column or None, variable, category, names)
