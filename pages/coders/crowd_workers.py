"""The Crowd page's payment sheet, and what a lead can do for one worker."""

import time

import streamlit as st

from annotator.coding.crowd import payment, workers
from annotator.coding.crowd.jobs import CrowdJob
from annotator.core import coders
from annotator.core.study import Study
from annotator.transfer import erasure
from pages.coders.team_people import show_link, token_for
from pages.common import frame, widgets
from pages.common.text import plain

HEADINGS = {
    "id": "worker id",
    "coder": "name",
    "items": "items coded",
    "passed": "unsure or skipped",
    "minutes": st.column_config.NumberColumn("minutes in all", format="%.1f"),
    "minutes_on_items": st.column_config.NumberColumn("minutes on items", format="%.1f"),
    "tests": "test questions",
    "code": "completion code",
    "submission": "submission id",
    "started": "started (UTC)",
}


def draw(study: Study, job: CrowdJob) -> None:
    sheet = payment.sheet(study, job, time.time())
    if sheet.empty:
        st.info("Nobody has started yet. To see what workers see, open the link in a private window.")
        return
    st.caption(
        "Accuracy is the share of test questions that a worker answered as the experts did. Only this sheet shows "
        "the platform's ids. Everywhere else, a worker goes by a name such as Worker 17."
    )
    widgets.table(sheet, "payment-sheet", column_config=HEADINGS)
    names = erasure.participants(study)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox(
        "Worker", sheet.index.tolist(), None, names.__getitem__, placeholder="Choose a worker", width=400
    )
    if chosen and (coder := coders.numbered(study, chosen)) and (worker := workers.of(study, coder)):
        with frame.errors():
            if row.button(
                "Let back in", help="This makes a link that takes them to where they were, in any browser."
            ):
                workers.let_back_in(study, coder, token_for(worker.platform_id, renew=True))
            if worker.ending in ("failed", "stopped") and row.button("Overrule the tests"):
                workers.overrule(study, coder)
                st.success(f"{plain(worker.platform_id)} can go on after a reload, and their codings count.")
        if st.session_state.get("new link", ("",))[0] == worker.platform_id:
            show_link(study)
    answers = payment.background(study, job)
    if len(answers):
        with st.expander("Answers to the background questions"):
            widgets.table(answers, "background")
