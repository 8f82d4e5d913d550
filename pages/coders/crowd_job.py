"""The Crowd page's job: its form and its links."""

import time
from dataclasses import replace

import streamlit as st

from annotator.coding.crowd import jobs, workers
from annotator.coding.crowd.jobs import CrowdJob
from annotator.core.study import Study
from pages.coders.team_people import warn_if_local
from pages.common import frame
from pages.common.text import plain

MOST = 1_000_000
OWN_CODE = "Each worker gets their own"
URL_HELP = (
    "Paste Prolific's completion URL, and its code is used. In any other address you can write {code} for the "
    "completion code, {id} for the worker's id and {submission} for the platform's id of the task."
)


def links(study: Study, job: CrowdJob) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    taken = f"{workers.places_taken(study, job, time.time()):,} of {job.most_workers:,} places are taken"
    row.write(f"{taken}." if job.open else f"This job takes no new workers. {taken}.")
    if row.button(
        "Stop taking workers" if job.open else "Take workers again", help="Those under way can finish."
    ):
        with frame.errors():
            jobs.save(study, replace(job, open=not job.open))
            st.rerun()
    if not job.open:
        return
    for problem in jobs.problems(study, job):
        st.warning(plain(problem))
    st.caption(
        "For MTurk or anyone else. It reads `workerId` from the address, and asks for the id without it."
    )
    st.code(jobs.link(study, job, frame.base_url()), language=None, wrap_lines=True)
    st.caption("For Prolific:")
    st.code(jobs.prolific_link(study, job, frame.base_url()), language=None, wrap_lines=True)
    warn_if_local(frame.base_url())


def form(study: Study, job: CrowdJob) -> None:
    with st.form(f"job {hash(job)}", border=not job.id):
        first, second, third = st.columns(3)
        name = first.text_input("Name", job.name, max_chars=100)
        most_workers = second.number_input(
            "Workers",
            1,
            MOST,
            job.most_workers,
            help="Someone who fails, is stopped or is away for half an hour frees their place.",
        )
        items_each = third.number_input(
            "Items each", 1, MOST, job.items_each, help="Hidden test questions included."
        )
        first, second, third, fourth = st.columns(4, vertical_alignment="bottom")
        practice = first.number_input("Practice questions", 0, MOST, job.practice)
        test_size = second.number_input(
            "Questions in the test", 0, MOST, job.test_size, help="0 for no test."
        )
        test_every = third.number_input(
            "Then one hidden question in", 0, MOST, job.test_every, help="0 for none."
        )
        percent = fourth.number_input(
            "Pass mark (%)",
            0,
            100,
            round(100 * job.threshold),
            step=5,
            help="For the test, and afterwards for the hidden questions, once a worker has missed three.",
        )
        consent = st.text_area(
            "Consent", job.consent, height=190, help="Use the words that your ethics board approved."
        )
        background = st.text_area(
            "Background questions, if any",
            job.background,
            placeholder="What is your first language?\nDo you follow politics? | daily | weekly | rarely",
            help="One a line. Put any choices after it, each behind a |.",
        )
        first, second = st.columns([2, 1])
        return_url = first.text_input("Return address for those who finish", job.return_url, help=URL_HELP)
        code = second.text_input("Their completion code", job.code, placeholder=OWN_CODE)
        early_url = first.text_input(
            "Return address for those who fail or are stopped", job.early_url, help=URL_HELP
        )
        early_code = second.text_input("Their code", job.early_code, placeholder=OWN_CODE)
        if st.form_submit_button("Save the job" if job.id else "Create the job", type="primary"):
            with frame.errors():
                jobs.save(
                    study,
                    replace(
                        job,
                        name=name.strip(),
                        most_workers=most_workers,
                        items_each=items_each,
                        practice=practice,
                        test_size=test_size,
                        threshold=percent / 100,
                        test_every=test_every,
                        consent=consent.strip(),
                        background=background,
                        code=code.strip(),
                        return_url=return_url.strip(),
                        early_code=early_code.strip(),
                        early_url=early_url.strip(),
                    ),
                )
                st.rerun()
