"""Paid crowd workers: test questions, jobs with their public links, payment and erasure."""

import streamlit as st

from annotator.coding.crowd import jobs
from annotator.core import codebook
from annotator.core.study import Study
from pages.coders import crowd_job, crowd_questions, crowd_workers, erasure
from pages.common import frame
from pages.common.frame import lead_page


@lead_page
def show(study: Study) -> None:
    st.title("Crowd")
    if codebook.current(study).asked:
        st.caption(
            "A job is one public link for Prolific, MTurk or a class. Its workers consent, read the codebook, "
            "practise, take a test, code, and get a completion code."
        )
        st.subheader("Test questions")
        crowd_questions.draw(study)
        st.subheader("Job")
        _jobs(study)
    else:
        frame.first("Workers need a codebook first.", "codebook", "Write the codebook")
    erasure.draw(study)


def _jobs(study: Study) -> None:
    known = {job.id: job for job in reversed(jobs.every(study))}
    chosen = 0
    if known:
        chosen = st.selectbox(
            "Job",
            [*known, 0],
            format_func=lambda id: known[id].name if id else "A new job…",
            key=f"job {len(known)}",
            label_visibility="collapsed",
            width=320,
        )
    if not chosen:
        job = jobs.suggested(study)
        if not job.test_size:
            st.caption(
                "With so few test questions this job has no test. Make more above to check its workers."
            )
        crowd_job.form(study, job)
        return
    crowd_job.links(study, known[chosen])
    with st.expander("Change this job"):
        crowd_job.form(study, known[chosen])
    st.subheader("Workers and payment")
    crowd_workers.draw(study, known[chosen])
