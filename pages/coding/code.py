"""The coding screen."""

import streamlit as st

from annotator.coding.crowd import workers
from annotator.core import codebook
from pages.coding import worker_path
from pages.coding.deck import deck
from pages.common import frame


def show() -> None:
    here = frame.visitor()
    coder = here.coder
    if here.study is None or coder is None:
        st.title("Intercoder")
        st.info(frame.NO_ACCESS)
        return
    if here.leads and not codebook.current(here.study).asked:
        st.title("Code")
        frame.first("Coding needs a codebook first.", "codebook", "Write the codebook")
    elif worker := workers.of(here.study, coder):
        with frame.errors():
            worker_path.draw(here.study, coder, worker)
    else:
        deck(here.study, coder)
