"""Add items and codings to a study, choose what coders see, and undo an import."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.study import Study
from annotator.transfer.importing import undoing
from pages.common import clock, frame
from pages.common.frame import lead_page
from pages.common.text import plain
from pages.texts import upload


@lead_page
def show(study: Study) -> None:
    st.title("Import")
    upload.show_receipts()
    st.subheader("Add items or codings")
    st.write("New items can join at any time, and what the study already has is not added again.")
    with frame.errors():
        upload.add_to(study)

    if columns := items.columns(study):
        st.subheader("Columns that coders see")
        shown = items.shown_columns(study)
        with st.form("shown columns", border=False):
            chosen = st.multiselect(
                "Beside the text",
                columns,
                shown,
                placeholder="None: the text alone",
                key=f"shown {columns} {shown}",
            )
            st.caption("Leave out any column that holds labels or hints at them, so that coding stays blind.")
            if st.form_submit_button("Save"):
                items.show_columns(study, chosen)
                st.toast("Saved.")

    _past_codings(study)
    _past_items(study)


def _past_codings(study: Study) -> None:
    if past := undoing.imports(study):
        st.subheader("Past imports of codings")
        st.caption(
            "Mapped wrongly? Set the import aside and import the file again. "
            "Its codings then count nowhere but stay in the history, and its items stay in the study."
        )
    for done in reversed(past):
        with _row(
            done.source,
            f"{counted(done.codings, 'coding')} by {done.coders}{', set aside' * done.aside}",
            done.created,
        ):
            if st.button(
                "Bring back" if done.aside else "Set aside", key=f"aside {done.number} {done.aside}"
            ):
                undoing.set_aside(study, done.number, not done.aside)
                st.rerun()


def _past_items(study: Study) -> None:
    if past := items.imports(study):
        st.subheader("Past imports of items")
    for done in reversed(past):
        with _row(done.source, counted(done.size, "item"), done.created):
            if items.is_coded(study, done):
                st.caption("Coded, so it cannot be undone", width="content")
                continue
            with st.popover("Undo", key=f"undo {done.id}"):
                st.write(f"This removes its {counted(done.size, 'item')} from the study.")
                if st.button("Remove the items", key=f"remove {done.id}", type="primary"):
                    items.undo_import(study, done)
                    st.rerun()


def _row(source: str, size: str, created: float) -> DeltaGenerator:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    row.markdown(f"**{plain(source.strip())}**  \n{plain(size)} · {clock.shown(created)}", width="stretch")
    return row
