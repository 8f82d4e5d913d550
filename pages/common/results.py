"""Drawing results so that each is current, or says that it is not and renews on one click."""

from typing import Any, TypeVar

import streamlit as st

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import predictions
from annotator.runtime.results import Computation, last_options
from pages.common import frame
from pages.common.text import plain

__all__ = ["Computation", "follow_classifier", "kept", "last_options"]

R = TypeVar("R")
OUTDATED = "The study has changed since this was computed, so it is out of date."
PROVISIONAL = (
    "These figures are provisional: the classifier is still learning from the texts and the newest labels."
)


def kept(
    computation: Computation[R], button: str, *, at_once: bool = False, is_file: bool = False, **look: Any
) -> R | None:
    """Draw the button, progress, failure or notice of a computation, and return its value if there is one.

    `at_once` starts it unasked if there is no result. An outdated value is returned beneath a notice, unless
    it `is_file`: a file would outlive the notice. `look` goes to `st.button`.
    """
    result = computation.result()
    if result.state == "absent" and at_once:
        computation.start()
        result = computation.result()
    if result.state == "current":
        return result.value
    if result.state == "running":
        frame.lead_fragment(lambda: _progress(computation), every=0.5)
        return None
    shows_outdated = result.state == "outdated" and not is_file
    if shows_outdated:
        st.warning(OUTDATED)
    elif result.state == "failed":
        st.error(plain(result.message))
    look = {"type": "primary", "key": f"start {computation.name}"} | look
    if st.button("Update" if shows_outdated else button, **look):
        computation.start()
        st.rerun()
    return result.value if shows_outdated else None


def _progress(computation: Computation[Any]) -> None:
    result = computation.result()
    if result.state != "running":
        st.rerun()
    st.progress(result.fraction, plain(result.message))
    if st.button("Cancel", key=f"cancel {computation.name}"):
        computation.cancel()
        st.rerun()


def follow_classifier(study: Study, variable: Variable) -> None:
    """Call this above figures that use predictions. It says when they are provisional, and renews them."""
    shown = predictions.latest(study, variable)
    with st.container():  # It is always there, so that what is open below stays open when the notice goes.
        if shown and not predictions.is_current(study, variable):
            st.info(PROVISIONAL)
            frame.when_changed(lambda: predictions.is_current(study, variable), every=1)
