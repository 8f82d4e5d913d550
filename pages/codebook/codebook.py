"""The codebook: a first one in a few keystrokes, then its editor, merges, recodings and versions."""

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import codebook, codebook_edits
from annotator.core.codebook import Codebook
from annotator.core.codebook import file as codebook_file
from annotator.core.codebook.changes import changes
from annotator.core.study import Study
from pages.codebook import codebook_editor
from pages.common import clock, frame
from pages.common.frame import lead_page
from pages.common.widgets import choose_variable, download, plain
from pages.texts import upload


def _done(message: str) -> None:
    st.session_state["saved"] = message
    st.rerun()


def _first(study: Study) -> None:
    st.write(
        "What should coders decide about each text? You can add definitions and more variables at any time."
    )
    with st.form("first"):
        categories = st.text_area(
            "Categories, one a line", placeholder="supports\nopposes\nneither", height=140
        )
        name = st.text_input("A name for this variable", "label", width=320)
        several = st.checkbox("A text can have several of them")
        with st.container(horizontal=True):
            coding = st.form_submit_button("Save and start coding", type="primary")
            editing = st.form_submit_button("Save and add definitions")
    if coding or editing:
        with frame.errors():
            codebook_edits.start(study, name, categories, "multi-label" if several else "nominal")
            frame.go("code" if coding else "codebook")
    st.subheader("Or start from a template or a file")
    _load(study)


def _chosen_codebook() -> Codebook | None:
    """The template or file that the lead chose last, as a draft."""
    with st.container(horizontal=True):
        for name, title in codebook_file.TEMPLATES.items():
            if st.button(title, icon=":material/article:"):
                st.session_state["codebook to load"] = codebook_file.template(name)
    file = st.file_uploader("A codebook file (YAML)", ["yaml", "yml", "json", "txt"], max_upload_size=1)
    if file and st.button("Load this file", type="primary"):
        st.session_state.pop("codebook to load", None)
        with frame.errors():
            st.session_state["codebook to load"] = codebook_file.from_bytes(file.getvalue(), file.name)
    return st.session_state.get("codebook to load")


def _load(study: Study) -> None:
    """A first codebook is loaded at once. One that would replace the lead's own must be confirmed."""
    if (chosen := _chosen_codebook()) is None:
        return
    book = codebook.current(study)

    def save(draft: Codebook) -> None:
        del st.session_state["codebook to load"]
        _done(f"Saved as version {codebook.save(study, draft).version}.")

    with frame.errors():
        if not book.variables:
            save(chosen)
        found = changes(book, codebook.as_saved(study, chosen))
        with st.container(border=True):
            st.markdown("**Nothing has changed yet.** Replacing your codebook would make these changes:")
            with st.container(height=300 if len(found) > 10 else "content", border=False):
                st.markdown(
                    "".join(f"\n- {plain(change)}" for change in found or ["None: they are the same."])
                )
            row = st.container(horizontal=True)
            if row.button("Add its variables to my codebook"):
                save(codebook_edits.extended(book, chosen))
            if row.button("Replace my codebook"):
                save(chosen)
            row.button(
                "Cancel", type="tertiary", on_click=st.session_state.pop, args=("codebook to load", None)
            )


def _merge_and_split(study: Study) -> None:
    if (variable := choose_variable(study)) is None:
        return
    named = {category.name: category for category in variable.standing}
    st.subheader("Merge two categories")
    st.caption("The first one's codings then count for the second. You can undo it at any time.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox("Merge", named, None)
        target = st.selectbox("Into", [name for name in named if name != source], None)
        if st.button("Merge", disabled=not (source and target)) and source and target:
            codebook_edits.merge(study, variable, named[source], named[target])
            _done(f"Merged {source} into {target}.")
    for category in variable.categories:
        if category.merged_into:
            label = f"Undo the merge of {category.name} into {variable.resolve([category.id])[0].name}"
            if st.button(plain(label), key=f"unmerge {category.id}", icon=":material/undo:"):
                codebook_edits.merge(study, variable, category, None)
                _done(f"{category.name} is a category again.")

    st.subheader("Send items out again")
    st.caption(
        "To split a category, add the new ones under Edit, then send its items out again. "
        "Each new coding takes the place of the item's old ones on this variable, which stay in its history."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = [*named, ""]
        name = st.selectbox(
            "Which items",
            options,
            None,
            lambda name: f"coded as {name}" if name else "coded before this variable existed",
        )
        count = 0 if name is None else len(codebook_edits.affected(study, variable, named.get(name)))
        if st.button(f"Send {counted(count, 'item')}", disabled=not count):
            sent = codebook_edits.send_again(study, variable, named.get(name or ""))
            _done(f"At the head of the queue: {counted(sent, 'item')}.")


def _versions(study: Study, book: Codebook) -> None:
    for version in codebook_edits.history(study):
        with st.container(border=True):
            lines = "".join(f"\n- {plain(change)}" for change in version.changes)
            st.markdown(f"**Version {version.number}** · {clock.shown(version.saved)}\n{lines}")
            if version.number < book.version and st.button(
                "Go back to this version", key=f"restore {version.number}"
            ):
                restored = codebook_edits.restore(study, version.number)
                _done(f"Version {version.number} is back, as version {restored.version}.")


@lead_page
def show(study: Study) -> None:
    head = st.container(horizontal=True, vertical_alignment="center")
    head.title("Codebook", width="stretch")
    upload.show_receipts()
    book = codebook.current(study)
    if not book.variables:
        return _first(study)
    if message := st.session_state.pop("saved", None):
        st.toast(plain(message), icon=":material/check:")
    unsaved = codebook_editor.unsaved_changes(study)
    start = "Save and start coding" if unsaved else "Start coding"
    if not study.snapshot.name and head.button(start, key="start coding", icon=":material/keyboard:"):
        with frame.errors():
            if unsaved:
                codebook_editor.save(study)
            frame.go("code")
    edit, merge, versions, file = st.tabs(
        ["Edit", "Merge and split", "Versions", "File"], key="codebook tab", on_change="rerun"
    )
    if edit.open:
        with edit:
            codebook_editor.editor(study)
    elif merge.open:
        with merge:
            _merge_and_split(study)
    elif versions.open:
        with versions:
            _versions(study, book)
    else:
        with file:
            download("Download the codebook", "codebook.yaml", lambda: codebook_file.to_text(book))
            st.subheader("Load a template or a file")
            st.caption(
                "Variables and categories are matched by name. Those left out are retired, and keep their codings."
            )
            _load(study)
    return None
