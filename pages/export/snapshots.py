"""Keeping and opening a study's read-only snapshots."""

import pandas as pd
import streamlit as st

from annotator.core.study import Study
from annotator.server.visit import Visit
from annotator.server.workspace import snapshot_address
from annotator.transfer.backups import snapshots
from pages.common import frame, widgets
from pages.common.text import plain
from pages.export import copies


def tab(study: Study) -> None:
    st.write(
        "Keep a snapshot when you submit a paper. It never changes, and opening it gives the same "
        "agreement, shares, exports and report again, however the study goes on."
    )
    with st.form("snapshot", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input(
            "Name", max_chars=snapshots.LONGEST_NAME, placeholder="First submission", width=380
        )
        wanted = row.form_submit_button("Keep a snapshot", type="primary")
    if wanted:
        with frame.errors(), st.spinner("Copying"):
            snapshots.keep(study, name)
            copies.done("The snapshot is kept.")
    for found in snapshots.every(study):
        readable = found.items is not None
        holds = (
            f"{found.items:,} items · {found.codings:,} codings" if readable else "The file cannot be read."
        )
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{plain(found.name or 'Snapshot')}**  \n{copies.when(found)} · {holds}", width="stretch"
            )
            if st.button("Open", key=f"open {found.copy.id}", disabled=not readable):
                frame.open_study(snapshot_address(study, found.copy))
            act = copies.actions(study, found)
        act()


def banner(here: Visit) -> None:
    """On top of every page of a snapshot."""
    if here.study and here.study.snapshot.name:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            name = plain(here.study.snapshot.name)
            st.markdown(
                f":material/lock: You are looking at the read-only snapshot **{name}**.", width="stretch"
            )
            if here.original and st.button("Back to the study"):
                frame.open_study(here.original.name, "backups")


def about(snapshot: Study) -> None:
    widgets.download("Download the snapshot", snapshot.name, lambda: snapshot.path, type="primary")
    if changed := snapshots.changed_software(snapshot):
        st.warning(
            "The software has changed since this snapshot was kept. The codings are the same, but figures "
            "from the classifier may differ. For the very same ones, install these versions."
        )
        rows = pd.DataFrame(
            [(name, *both) for name, both in changed.items()], columns=["Package", "Then", "Now"]
        )
        st.dataframe(rows, hide_index=True)
    else:
        st.write("The software is the same as when this snapshot was kept.")
