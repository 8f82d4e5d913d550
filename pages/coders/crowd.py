"""Paid crowd workers: test questions, jobs with their public links, payment and erasure."""

import time

import streamlit as st

from annotator.coding.crowd import jobs, payment
from annotator.coding.crowd.jobs import CrowdJob
from annotator.core import codebook
from annotator.core.study import Study
from pages.coders import crowd_job, crowd_questions, crowd_workers, erasure
from pages.common import frame
from pages.common.frame import lead_page
from pages.common.text import plain

INTRODUCTION = (
    "A crowd job is one link that you post on Prolific or MTurk, or give to a class. Workers give their consent, "
    "read the codebook, practise, take a test, code, and get a completion code."
)


@lead_page
def show(study: Study) -> None:
    st.title("Crowd")
    if not codebook.current(study).asked:
        frame.first("Workers need a codebook first.", "codebook", "Write the codebook")
    elif known := {job.id: job for job in reversed(jobs.every(study))}:
        _jobs(study, known)
        st.subheader("Test questions")
        crowd_questions.draw(study)
    else:
        st.write(INTRODUCTION)
        st.subheader("1. Make test questions")
        crowd_questions.draw(study)
        st.subheader("2. Create a job")
        _new_job(study)
    erasure.draw(study)


def _new_job(study: Study) -> None:
    job = jobs.suggested(study)
    if not job.test_size:
        st.caption("This job will not test its workers, because the study has too few test questions.")
    crowd_job.form(study, job)


def _jobs(study: Study, known: dict[int, CrowdJob]) -> None:
    answer, row = st.container(), st.container(horizontal=True, vertical_alignment="center")
    chosen = row.selectbox(
        "Job",
        [*known, 0],
        format_func=lambda id: known[id].name if id else "A new job…",
        key=f"job {len(known)}",
        label_visibility="collapsed",
        width=320,
    )
    if not chosen:
        _new_job(study)
        return
    answer.write(plain(payment.summary(study, known[chosen], time.time())))
    with row:
        crowd_job.open_or_close(study, known[chosen])
    crowd_job.links(study, known[chosen])
    with st.expander("Change this job"):
        crowd_job.form(study, known[chosen])
    st.subheader("Workers and payment")
    crowd_workers.draw(study, known[chosen])
