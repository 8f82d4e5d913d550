"""Starting a pilot, reviewing it, and seeing whether agreement rises from one round to the next."""

import streamlit as st

from annotator.analysis.agreement import by_round
from annotator.coding import pilots
from annotator.core import codebook, coders, items, rounds
from annotator.core.codebook import Variable
from annotator.core.rounds import Round
from annotator.core.study import Study
from pages.coders import pilot_review
from pages.coders import rounds as round_list
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.text import plain

INTRODUCTION = (
    "A pilot tests your codebook before the real work. Everyone codes the same fresh items, you go through their "
    "disagreements here, and you improve the codebook. Pilots stay out of your final data."
)


def _done(message: str) -> None:
    st.session_state["pilot message"] = message
    st.rerun()


def _start(study: Study) -> None:
    # The form belongs to the present round, so a double click starts one pilot and not two.
    with st.form(f"pilot after {rounds.current(study).id}", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        size = row.number_input("Fresh items", 1, 10_000, pilots.usual_size(study), width=140)
        people = [coder.name for coder in coders.reachable(study)]
        names = row.multiselect("For these coders", people, placeholder="Everyone", width=340)
        if row.form_submit_button("Start the pilot", type="primary"):
            with frame.errors():
                _done(pilots.start(study, size, coders.recipients(study, names)))


def _next_steps(study: Study) -> None:
    current = rounds.current(study)
    with st.popover("Start another pilot", key=f"another after {current.id}"):
        _start(study)
    if current.kind == "pilot":
        with st.popover("Go on to the main round", key=f"end after {current.id}"):
            st.write("The pilot ends, and coders get items as the Team page says.")
            if st.button("End the pilot", type="primary", key=f"end pilot {current.id}"):
                with frame.errors():
                    _done(pilots.end(study))


def _coders(study: Study, pilot: Round) -> None:
    for name, (done, total) in pilots.progress(study, pilot).by_coder.items():
        st.progress(done / total, f"{plain(name)} has answered {done:,} of {total:,}.", width=420)


def _agreement(study: Study, variable: Variable) -> None:
    if (table := by_round.table(study, variable)).empty:
        st.info("Agreement appears here once two coders have coded the same items.")
        return
    st.caption(
        "Krippendorff's alpha is 1 when coders always agree and 0 when they agree only by chance. Aim for 0.80, "
        "and for at least 0.667. An interval from 50 items is wide, so read small changes with care."
    )
    widgets.table(by_round.for_display(table), "alpha-by-round")


@lead_page
def show(study: Study) -> None:
    st.title("Pilots")
    if not items.count(study):
        frame.first("A pilot needs texts first.", "imports", "Import items")
        return
    if not codebook.current(study).asked:
        frame.first("A pilot needs a codebook first.", "codebook", "Write the codebook")
        return
    with st.container():
        if message := st.session_state.pop("pilot message", None):
            st.success(plain(message))
    if not (found := pilots.every(study)):
        st.write(INTRODUCTION)
        _start(study)
        with st.expander("All rounds"):
            round_list.draw(study)
        return
    answer, row = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        _next_steps(study)
        pilot = found[-1]
        if len(found) > 1:
            pilot = st.selectbox("Pilot", found[::-1], format_func=lambda each: each.name, width=180)
        with st.container(width="content"):
            variable = widgets.choose_variable(study, any_kind=True)
    if variable is None:
        return
    state = "is running" if pilot.open else "has ended"
    answer.markdown(
        f"**{plain(pilot.name)} {state}.** {pilots.progress(study, pilot).sentence} "
        + plain(by_round.sentence(study, variable, pilot))
    )
    parts = {
        "Review disagreements": lambda: pilot_review.draw(study, pilot, variable),
        "Agreement by round": lambda: _agreement(study, variable),
        "Each coder's progress": lambda: _coders(study, pilot),
        "All rounds": lambda: round_list.draw(study),
    }
    for tab, draw in zip(
        st.tabs(list(parts), key="pilot tab", on_change="rerun"), parts.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()
