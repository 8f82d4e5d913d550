"""The Team page's rounds."""

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import coders, items, plan, rounds
from annotator.core.study import Study
from pages.common import frame
from pages.common.text import plain


def draw(study: Study) -> None:
    st.caption(
        "A pilot tries the codebook on fresh items that everyone codes. Its codings stay out of the final data, "
        "and its items stay out of the agreement that you report. A coder sees an item once a round."
    )
    for each, answered, waiting in rounds.sizes(study):
        name, counts, end = st.columns([3, 2, 1], vertical_alignment="center")
        state = f"open, {waiting:,} waiting" if each.open else "ended"
        name.markdown(f"**{plain(each.name)}** · {counted(answered, 'item')} answered · {state}")
        if (
            counts.toggle("Part of the final data", each.counts, key=f"counts {each.id} {each.counts}")
            != each.counts
        ):
            plan.set_counts(study, each, not each.counts)
            st.rerun()
        if each.kind == "recoding" and each.open and end.button("End", key=f"end {each.id}"):
            plan.end_recoding(study, each)
            st.rerun()
    # Each form belongs to the present round, so a double click starts one round and not two.
    current, row = rounds.current(study).id, st.container(horizontal=True)
    with (
        row.popover("Start a pilot", key=f"pilot after {current}"),
        st.form(f"pilot {current}", border=False),
    ):
        people = {coder.name: coder for coder in coders.reachable(study)}
        size = st.number_input("Fresh items", 1, 10_000, min(plan.PILOT_SIZE, items.count(study) // 4 + 1))
        names = st.multiselect("For these coders", people, placeholder="Everyone")
        if st.form_submit_button("Start the pilot", type="primary", help="The current round ends."):
            with frame.errors():
                plan.start_round(study, "", "pilot", False, size, [people[name] for name in names])
                st.rerun()
    with (
        row.popover("Start a main round", key=f"main after {current}"),
        st.form(f"main {current}", border=False),
    ):
        title = st.text_input("Its name", max_chars=100, placeholder="Optional")
        if st.form_submit_button("Start the main round", type="primary", help="The current round ends."):
            with frame.errors():
                plan.start_round(study, title)
                st.rerun()
