"""The workspace's studies, and the start of a new one."""

from dataclasses import replace

import streamlit as st

from annotator.core import codebook
from annotator.core.study import About, Study
from annotator.server import manual
from annotator.server.listing import listing, lost
from annotator.server.workspace import served
from annotator.transfer.backups import restoring
from pages.common import clock, frame
from pages.common.text import plain
from pages.start import samples

VOTES = "Roll calls"
REMOVED = "removed study"


def show() -> None:
    if not frame.visitor().owner:
        st.info(frame.NO_ACCESS)
        return
    workspace = served()
    st.title("Intercoder")
    st.write("Code texts with colleagues, a crowd or an LLM, and get findings that you can publish.")
    if st.session_state.pop(REMOVED, None):
        st.success("The study is removed. You can bring it back under “Removed and damaged studies”.")
    if studies := listing(workspace):
        st.subheader("Your studies")
    for study in studies:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            summary = (
                study.problem or f"{study.items:,} items · changed {clock.local(study.changed):%d %b %Y}"
            )
            st.markdown(
                f"**{plain(study.title.strip())}**  \n{plain(study.name)} · {plain(summary)}",
                width="stretch",
            )
            if not study.problem:
                _rename(workspace.study(study.name))
                _remove(study.name)
            if st.button("Open", key=f"open {study.name}", disabled=bool(study.problem)):
                frame.open_study(study.name)
    _lost_studies(expanded=any(study.problem for study in studies))
    _from_file()

    st.subheader("Start a study")
    tutorial = manual.address(frame.base_url(), "tutorial")
    st.markdown(f"Upload the texts that you want to code. The [tutorial]({tutorial}) shows the whole way.")
    with frame.errors():
        from pages.texts.upload import new_study

        if path := new_study(workspace.new_path):
            frame.open_study(
                path.name, "overview" if codebook.current(workspace.study(path.name)).asked else "codebook"
            )

    left, right = st.columns(2, gap="large")
    with left, frame.errors():
        st.subheader("Or look around first")
        with st.container(horizontal=True):
            samples.offer_posts()
            samples.offer_votes()
        st.caption("Made-up posts, bills and votes, model-labelled, with simulated coders.")
    with right, frame.errors():
        st.subheader("Or predict votes on bills")
        if st.button("Start a roll-call study", icon=":material/add:"):
            with Study.create(workspace.new_path(VOTES), About(VOTES)) as made:
                frame.open_study(made.name, "rollcall")
        st.caption("Its labels come from past votes, so nobody has to code.")


def _lost_studies(expanded: bool) -> None:
    if not (studies := lost(served())):
        return
    with st.expander("Removed and damaged studies", expanded):
        for study in studies:
            with st.container(horizontal=True, vertical_alignment="center"):
                copy = study.last_copy
                st.markdown(
                    f"**{plain(study.name)}**  \nLast backed up on {clock.shown(copy.taken)}", width="stretch"
                )
                wanted = st.button("Bring back", key=f"bring back {copy.path}")
            if wanted:
                with frame.errors(), st.spinner("Restoring"):
                    frame.open_study(served().bring_in(copy.path, study.name))


def _from_file() -> None:
    with st.popover("Open a study that you downloaded", icon=":material/upload:"):
        if file := st.file_uploader("The file from “Download the study”, or any backup", key="study file"):
            with (
                frame.errors(),
                st.spinner("Checking the file"),
                restoring.uploaded(file.getvalue()) as source,
            ):
                frame.open_study(served().bring_in(source, file.name))


def _rename(study: Study) -> None:
    about = study.load(About)
    with st.popover("Rename", type="tertiary"), st.form(f"rename {study.name}", border=False):
        title = st.text_input("Title", study.title, max_chars=100, help="The file's name and all links stay.")
        if st.form_submit_button("Save"):
            with frame.errors():
                study.save(replace(about, title=title.strip()))
                st.rerun()


def _remove(name: str) -> None:
    with st.popover("Remove", type="tertiary", key=f"removing {name}"):
        st.write("Coding ends, and its links stop working. You can bring it back on this page.")
        if st.button("Remove this study", key=f"remove {name}"):
            with frame.errors():
                st.session_state[REMOVED] = served().remove(name)
                st.rerun()
