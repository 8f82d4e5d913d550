"""Loading a template, a spreadsheet or a YAML file into the codebook."""

import streamlit as st

from annotator.core import codebook, codebook_edits, codebook_files
from annotator.core.codebook import Codebook, file
from annotator.core.codebook.changes import changes
from annotator.core.codebook_files import ReadCodebook
from annotator.core.study import Study
from pages.codebook.codebook_editor import list_changes
from pages.common import frame
from pages.common.text import plain

CHOSEN = "codebook to load"


def _forget() -> None:
    st.session_state.pop(CHOSEN, None)


def _choose(study: Study) -> None:
    st.markdown("A template is a ready-made variable with definitions, which you can then adapt.")
    with st.container(horizontal=True):
        for name, title in file.TEMPLATES.items():
            if st.button(title, icon=":material/article:"):
                st.session_state[CHOSEN] = codebook.current(study), ReadCodebook(file.template(name))
    upload = st.file_uploader(
        "Or load a spreadsheet with one category in each row, or a YAML file from another study",
        [*codebook_files.SPREADSHEETS, ".yaml", ".yml", ".json", ".txt"],
        help="A spreadsheet needs a column headed “category”, “code” or “name”. It can also have “definition” and "
        "“examples”, and for a code tree either “parent” or a column for each level, such as “topic” and “subtopic”.",
        max_upload_size=5,
        on_change=_forget,
    )
    if not upload:
        return
    variable = sheet = None
    if upload.name.lower().endswith(codebook_files.SPREADSHEETS):
        with st.container(horizontal=True):
            hint = "Leave this empty to have it chosen for you"
            variable = st.text_input("Name of the variable", placeholder=hint, on_change=_forget).strip()
            if not upload.name.lower().endswith((".csv", ".tsv")):
                sheet = st.text_input("Sheet", placeholder="The first one", on_change=_forget).strip()
    if st.button("Load this file", type="primary"):
        _forget()
        found = codebook_files.read_upload(
            study, upload.getvalue(), upload.name, variable or None, sheet or None
        )
        st.session_state[CHOSEN] = codebook.current(study), found


def _confirm(study: Study, book: Codebook, found: ReadCodebook) -> None:
    def save(draft: Codebook) -> None:
        _forget()
        saved = f"The codebook is saved as version {codebook.save(study, draft).version}."
        st.session_state["saved"] = " ".join((saved, *found.notes))
        st.session_state["codebook loaded"] = True
        st.rerun()

    if not book.variables:
        save(found.draft)
    new = codebook.as_saved(study, found.draft)
    retires = not {variable.id for variable in book.asked} <= {variable.id for variable in new.asked}
    with st.container(border=True):
        action = "Replacing your codebook" if retires else "Loading it"
        st.markdown(f"**Nothing has changed yet.** {action} would make these changes:")
        list_changes(changes(book, new) or ["None, because it is the same as your codebook."])
        for note in found.notes:
            st.caption(plain(note))
        row = st.container(horizontal=True)
        if retires and row.button("Add its variables to my codebook", type="primary"):
            save(codebook_edits.extended(book, found.draft))
        if row.button("Replace my codebook" if retires else "Make these changes"):
            save(found.draft)
        row.button("Cancel", type="tertiary", on_click=_forget)


def load(study: Study) -> None:
    """A first codebook is loaded at once. One that would change the lead's own must be confirmed."""
    with frame.errors():
        _choose(study)
        book, found = st.session_state.get(CHOSEN, (None, None))
        if book == codebook.current(
            study
        ):  # A draft that was read against an earlier version would undo edits.
            _confirm(study, book, found)
