"""Add items and codings to a study, choose what coders see, and undo an import."""

import streamlit as st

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
    size = counted(items.count(study), "item")
    st.write(
        f"The study has {size}. Add texts or codings here. Nothing is stored until you have checked the preview."
    )
    with frame.errors():
        upload.add_to(study)

    if columns := items.columns(study):
        st.subheader("Columns that coders see")
        shown = items.shown_columns(study)
        with st.form("shown columns", border=False):
            chosen = st.multiselect(
                "Show these columns beside the text",
                columns,
                shown,
                placeholder="Coders see only the text",
                key=f"shown {columns} {shown}",
            )
            st.caption("Leave out any column that holds labels or hints at them, so that coding stays blind.")
            if st.form_submit_button("Save"):
                items.show_columns(study, chosen)
                st.success("Your choice is saved.")

    if past := undoing.imports(study):
        st.subheader("Past imports")
    for done in reversed(past):
        _past_import(study, done)


def _past_import(study: Study, done: undoing.PastImport) -> None:
    parts = [f"{counted(done.effects.codings, 'coding')} by {undoing.coder_names(study, done)}"] * bool(
        done.effects.codings
    )
    parts += [counted(done.items, "new item")] * bool(done.items)
    size = ", ".join(parts or ["Filled in items that were there"]) + ", undone" * done.undone
    with frame.errors(), st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{plain(done.source.strip())}**  \n{plain(size)} · {clock.shown(done.created)}",
            width="stretch",
        )
        if done.undone:
            if st.button("Bring back", key=f"bring back {done.id}"):
                undoing.bring_back(study, done.number)
                st.rerun()
            return
        question = st.popover("Undo", key=f"undo {done.id}", on_change="rerun")
        if question.open:
            question.write(
                " ".join([*undoing.consequences(study, done.number), "You can bring the import back later."])
            )
            if question.button("Undo this import", key=f"confirm {done.id}", type="primary"):
                undoing.undo(study, done.number)
                st.rerun()
