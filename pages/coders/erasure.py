"""Erasing a participant who withdraws."""

import streamlit as st

from annotator.core import coders
from annotator.core.study import Study
from annotator.transfer import erasure
from pages.common import frame


def draw(study: Study) -> None:
    if st.session_state.pop("erased", False):
        st.success(
            "The participant has been erased. Files that you exported or downloaded earlier still hold them."
        )
    if erasure.unfinished(study):
        st.warning("An erasure was interrupted, and traces of the participant may remain on disk.")
        if st.button("Finish the erasure"):
            with frame.errors():
                erasure.finish(study)
                st.session_state["erased"] = True
                st.rerun()
    people = erasure.participants(study)
    if not people:
        return
    with st.expander("Erase a participant who withdraws"):
        st.write(
            "This removes their id, answers, notes and times from the study and from its backups, and gives their "
            "items to other coders. It cannot be undone, so pay them first."
        )
        chosen = st.selectbox("Participant", list(people), None, people.__getitem__, width=400)
        sure = st.checkbox("Yes, erase this person for good", key=f"erase {chosen}", disabled=not chosen)
        if (
            st.button("Erase", disabled=not sure)
            and sure
            and chosen
            and (coder := coders.numbered(study, chosen))
        ):
            with frame.errors(), st.spinner("Rewriting the study's file"):
                erasure.erase(study, coder)
                st.session_state["erased"] = True
                st.rerun()
