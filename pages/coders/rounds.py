"""The list of rounds, with the choice of which ones count."""

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import plan, rounds
from annotator.core.study import Study
from pages.common.text import plain


def draw(study: Study) -> None:
    st.caption(
        "A coder sees an item once in each round. Only rounds that are part of the final data give labels and "
        "findings, and you can change that at any time."
    )
    for each, answered, _ in rounds.sizes(study):
        if not (answered or each.open):
            continue
        row = st.container(horizontal=True, vertical_alignment="center")
        state = "is running" if each.open else "has ended"
        row.markdown(f"**{plain(each.name)}** {state}, with {counted(answered, 'item')} answered.", width=420)
        key = f"counts {each.id} {each.counts}"
        if row.toggle("Part of the final data", each.counts, key=key) != each.counts:
            plan.set_counts(study, each, not each.counts)
            st.rerun()
        if each.kind == "recoding" and each.open and row.button("End this recoding", key=f"end {each.id}"):
            plan.end_recoding(study, each)
            st.rerun()
    if (current := rounds.current(study)).kind == "main":
        with st.popover("Start another main round", key=f"main after {current.id}"):
            st.write(
                "Do this to code the random sample afresh, after leaving this round out of the final data."
            )
            if st.button("Start the round", key=f"start after {current.id}"):
                plan.start_round(study, "")
                st.rerun()
