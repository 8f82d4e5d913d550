"""The team: personal links, and who codes what."""

import streamlit as st

from annotator.coding import stuck_items
from annotator.coding.queue import plan_setup
from annotator.core import plan, rounds
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from pages.coders import coder_language, erasure, packets, team_people, team_plan
from pages.common import frame
from pages.common.frame import lead_page

STATES = {"open": "Open", "paused": "Paused", "closed": "Closed"}
EFFECTS = {
    "paused": "Coding is paused. Coders' screens wait, and go on by themselves when you open it again.",
    "closed": "Coding is closed. Coders are thanked, and crowd workers get their completion code.",
}


def _state(study: Study) -> str:
    state = study.load(CodingPlan).state
    key = f"state {state}"  # A change by another lead makes a new control, and is not undone by this one.
    chosen = st.segmented_control(
        "Coding is", list(STATES), default=state, format_func=STATES.__getitem__, key=key
    )
    if chosen and chosen != state:
        plan.set_state(study, chosen)
        st.rerun()
    return state


def _people(study: Study) -> None:
    team_people.draw(study)
    coder_language.draw(study)
    erasure.draw(study)


@lead_page
def show(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Team", width="stretch")
        state = _state(study)
    with st.container():
        if rounds.current(study).kind == "pilot":
            frame.first(
                "A pilot is running, so coders get only its items for now.", "pilots", "Go to the pilot"
            )
        else:
            st.write(plan_setup.describe(study))
        for warning in filter(None, (EFFECTS.get(state), *stuck_items.find(study).sentences)):
            st.warning(warning)
    parts = {"People": _people, "Who codes what": team_plan.draw, "Packets": packets.draw}
    for tab, draw in zip(
        st.tabs(list(parts), key="team tab", on_change="rerun"), parts.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw(study)
