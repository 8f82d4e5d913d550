"""The Crowd page's job: its form and its links."""

from dataclasses import replace
from typing import Any

import streamlit as st

from annotator.coding.crowd import jobs
from annotator.coding.crowd.jobs import CrowdJob
from annotator.core.study import Study
from pages.coders.team_people import warn_if_local
from pages.common import frame
from pages.common.text import plain

MOST = 1_000_000
OWN_CODE = "Each worker gets their own"
RETURN_HELP = (
    "Paste Prolific's completion URL, and its code is used. In any other address you can write {code} for the "
    "completion code, {id} for the worker's id and {submission} for the platform's id of the task."
)


def open_or_close(study: Study, job: CrowdJob) -> None:
    label = "Stop taking workers" if job.open else "Take workers again"
    if st.button(label, help="Workers who have already started can finish."):
        with frame.errors():
            jobs.save(study, replace(job, open=not job.open))
            st.rerun()


def links(study: Study, job: CrowdJob) -> None:
    if not job.open:
        return
    for problem in jobs.problems(study, job):
        st.warning(plain(problem))
    st.caption("On Prolific, paste this link as the study's URL:")
    st.code(jobs.prolific_link(study, job, frame.public_url()), language=None, wrap_lines=True)
    st.caption("Use this link on MTurk, or give it to anyone else:")
    st.code(jobs.link(study, job, frame.public_url()), language=None, wrap_lines=True)
    warn_if_local(frame.public_url())


def _size(job: CrowdJob) -> dict[str, Any]:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    freed = "Someone who fails, is stopped or is away for half an hour frees their place."
    return {
        "name": row.text_input("Name", job.name, max_chars=100).strip(),
        "most_workers": row.number_input("Number of workers", 1, MOST, job.most_workers, help=freed),
        "items_each": row.number_input(
            "Items for each worker", 1, MOST, job.items_each, help="This includes the hidden test questions."
        ),
    }


def _tests(job: CrowdJob) -> dict[str, Any]:
    st.caption(
        "Workers have two attempts at the test. Later, test questions are hidden among their items. A worker who "
        "misses three of those and falls below the pass mark is stopped. Enter 0 to leave out a step."
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    return {
        "practice": row.number_input("Practice questions", 0, MOST, job.practice),
        "test_size": row.number_input("Questions in the test", 0, MOST, job.test_size),
        "test_every": row.number_input("Items for each hidden question", 0, MOST, job.test_every),
        "threshold": row.number_input("Pass mark (%)", 0, 100, round(100 * job.threshold), step=5) / 100,
    }


def _consent(job: CrowdJob) -> dict[str, Any]:
    return {
        "consent": st.text_area(
            "Consent text. Use the words that your ethics board approved.", job.consent, height=190
        ).strip(),
        "background": st.text_area(
            "Background questions, if any. Write one on each line, and put a | before each choice.",
            job.background,
            placeholder="What is your first language?\nDo you follow politics? | daily | weekly | rarely",
        ),
    }


def _endings(job: CrowdJob) -> dict[str, Any]:
    st.caption(RETURN_HELP)
    first, second = st.columns([2, 1])
    typed = {
        "return_url": first.text_input("Return address for those who finish", job.return_url),
        "code": second.text_input("Code for those who finish", job.code, placeholder=OWN_CODE),
        "early_url": first.text_input("Return address for those who do not finish", job.early_url),
        "early_code": second.text_input(
            "Code for those who do not finish", job.early_code, placeholder=OWN_CODE
        ),
    }
    return {name: value.strip() for name, value in typed.items()}


def form(study: Study, job: CrowdJob) -> None:
    with st.form(f"job {hash(job)}", border=False):
        values = _size(job)
        for title, fields in (
            ("Practice and tests", _tests),
            ("Consent and background questions", _consent),
            ("Completion codes and return addresses", _endings),
        ):
            with st.expander(title):
                values |= fields(job)
        if st.form_submit_button("Save the job" if job.id else "Create the job", type="primary"):
            with frame.errors():
                saved = jobs.save(study, replace(job, **values))
                st.session_state["job saved"] = saved.id
                st.rerun()
        if job.id and st.session_state.pop("job saved", None) == job.id:
            st.success("The job is saved. Workers who have finished keep the code that they were given.")
