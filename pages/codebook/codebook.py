"""The codebook: a first one in a few keystrokes, then its editor, merges, recodings and versions."""

import functools
import math

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import codebook, codebook_edits, codebook_files
from annotator.core.codebook import Codebook, Variable
from annotator.core.study import Study
from pages.codebook import codebook_editor, loading
from pages.common import clock, frame
from pages.common.frame import lead_page
from pages.common.widgets import choose_variable, download, plain
from pages.texts import upload

DOWNLOADS = {".docx": "Word document", ".html": "Page to print", ".yaml": "YAML file, to load into a study"}
VERSIONS_A_PAGE = 10
SCROLL_TO_TOP = "<script>document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)</script>"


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
    loading.load(study)


def _merge_and_split(study: Study) -> None:
    if (variable := choose_variable(study, any_kind=True, depths=False)) is None:
        return
    if variable.categorical:
        _merge(study, variable)
    _send_again(study, variable)


def _merge(study: Study, variable: Variable) -> None:
    named = {category.name: category for category in variable.standing}
    st.subheader("Merge two categories")
    st.caption("The first one's codings then count for the second. You can undo it at any time.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox("Merge", named, None)
        target = st.selectbox("Into", [name for name in named if name != source], None)
        if st.button("Merge", disabled=not (source and target)) and source and target:
            with frame.errors():
                codebook_edits.merge(study, variable, named[source], named[target])
                _done(f"“{source}” now counts as “{target}”.")
    for category in variable.categories:
        if category.merged_into:
            label = f"Undo the merge of {category.name} into {variable.resolve([category.id])[0].name}"
            if st.button(plain(label), key=f"unmerge {category.id}", icon=":material/undo:"):
                codebook_edits.merge(study, variable, category, None)
                _done(f"{category.name} is a category again.")


def _send_again(study: Study, variable: Variable) -> None:
    named = {category.name: category for category in variable.standing}
    st.subheader("Send items out again")
    st.caption(
        "To split a category, add the new ones under Variables, then send its items out again. "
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
            _done(f"Coders will get {counted(sent, 'item')} again before any new ones.")


def _versions(study: Study, book: Codebook) -> None:
    versions, rows = codebook_edits.history(study), st.container()
    pages = math.ceil(len(versions) / VERSIONS_A_PAGE)
    page = st.pagination(pages) if pages > 1 else 1
    for version in versions[(page - 1) * VERSIONS_A_PAGE : page * VERSIONS_A_PAGE]:
        with rows.container(border=True):
            st.markdown(f"**Version {version.number}** · {clock.shown(version.saved)}")
            codebook_editor.list_changes(version.changes)
            if version.number < book.version and st.button(
                "Go back to this version", key=f"restore {version.number}"
            ):
                with frame.errors():
                    restored = codebook_edits.restore(study, version.number)
                    _done(f"Version {version.number} is back, as version {restored.version}.")


def _downloads(study: Study, book: Codebook, unsaved: bool) -> None:
    st.markdown("Give coders the codebook as a document, or put it in the appendix of your paper.")
    with st.container(horizontal=True):
        for extension, label in DOWNLOADS.items():
            download(
                label,
                f"codebook{extension}",
                functools.partial(codebook_files.written, book, study.title, extension),
            )
    if unsaved:
        st.warning(f"These files hold version {book.version}, without the edits that you have not saved yet.")


def _summary(book: Codebook) -> str:
    return f"Coders answer {counted(len(book.asked), 'question')} about each text."


@lead_page
def show(study: Study) -> None:
    head = st.container(horizontal=True, vertical_alignment="center")
    head.title("Codebook", width="stretch")
    upload.show_receipts()
    book = codebook.current(study)
    if not book.variables:
        return _first(study)
    # The confirmation takes the summary's line, so that no field moves when it goes.
    message = st.session_state.pop("saved", None)
    st.markdown(f":green[:material/check: **{plain(message)}**]" if message else _summary(book))
    unsaved = codebook_editor.unsaved_changes(study)
    start = "Save and start coding" if unsaved else "Start coding"
    if not study.snapshot.name and head.button(start, key="start coding", icon=":material/keyboard:"):
        with frame.errors():
            if unsaved:
                codebook_editor.save(study)
            frame.go("code")
    tabs = {
        "Variables": lambda: codebook_editor.edit_variables(study, unsaved),
        "Instructions": lambda: codebook_editor.edit_instructions(study, unsaved),
        "Merge and split": lambda: _merge_and_split(study),
        "Load a template or file": lambda: loading.load(study),
        "Print or download": lambda: _downloads(study, book, bool(unsaved)),
        "Versions": lambda: _versions(study, book),
    }
    for tab, draw in zip(
        st.tabs(list(tabs), key="codebook tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()
    if st.session_state.pop("codebook loaded", False):  # The uploader lies far below the confirmation.
        st.html(SCROLL_TO_TOP, unsafe_allow_javascript=True)
    return None
