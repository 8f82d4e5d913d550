"""Ways into the sample studies, for the workspace's owner."""

import streamlit as st

from annotator.server.workspace import served
from pages.common import frame


def offer_posts() -> None:
    if st.button("Open the sample study", icon=":material/explore:"):
        from annotator.demo.study import sample_study

        frame.open_study(sample_study(served().folder).name)


def offer_votes() -> None:
    if frame.visitor().owner and st.button("Open the sample roll calls", icon=":material/how_to_vote:"):
        from annotator.rollcall.sample_study import sample_votes

        frame.open_study(sample_votes(served().folder).name, "rollcall")
