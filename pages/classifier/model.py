"""How good the model is, which classifier is best, why it predicts what it does, and when to stop."""

import streamlit as st

from annotator.core import labels
from annotator.core.study import Study
from pages.classifier.model_tabs import contest, item, scores, settings, stopping, terms
from pages.common import frame, widgets
from pages.common.frame import lead_page

TABS = {
    "Scores": scores.draw,
    "Should I keep coding?": stopping.draw,
    "Contest": contest.draw,
    "Words and terms": terms.draw,
    "One prediction": item.draw,
}


@lead_page
def show(study: Study) -> None:
    st.title("Classifier")
    depths = st.session_state.get("tab", "Scores") == "Scores"  # The classifier learns a tree's full codes.
    if (variable := widgets.choose_variable(study, depths=depths)) is None:
        return
    *tabs, last = st.tabs([*TABS, "Settings"], key="tab", on_change="rerun", bind="query-params")
    for tab, draw in zip(tabs, TABS.values(), strict=True):
        if not tab.open:
            continue
        with tab, frame.errors():
            if labels.settled(study, variable).empty:
                frame.first(
                    "The classifier learns from labels, and there are none yet.", "code", "Start coding"
                )
            else:
                draw(study, variable if draw is scores.draw else variable.full)
    if last.open:
        with last:
            settings.draw(study)
