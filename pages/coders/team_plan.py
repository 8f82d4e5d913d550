"""The Team page's choice of who codes what."""

from dataclasses import replace
from typing import Any

import streamlit as st

from annotator.coding.queue import designs, plan_setup
from annotator.coding.queue.designs import DESIGNS, SETTINGS
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from pages.common import frame

MOST = 100_000_000
EITHER = "Leave both experts and non-experts at 0 if it does not matter who codes."
FIELDS = {
    "sample": ("Items in the random sample", "Agreement and findings rest on these items."),
    "coders": ("Coders on each random item", "They can be experts or non-experts."),
    "experts": ("Experts on each random item", "You count as an expert."),
    "crowd": ("Non-experts on each random item", "These are assistants and crowd workers."),
    "overlap": (
        "Random items that get a second coder (%)",
        "Agreement can be measured only on items that two people have coded.",
    ),
    "random_share": ("Random items among all that go out (%)", "At 100%, the classifier picks no items."),
    "chosen_experts": ("Experts on each of the classifier's picks", EITHER),
    "chosen_crowd": ("Non-experts on each of the classifier's picks", EITHER),
    "limit": ("Most items for one coder", "This counts all rounds together. Leads have no limit."),
}
EMPTY = {"sample": "It grows as people code", "limit": "No limit"}


def _field(name: str, plan: CodingPlan) -> Any:
    (label, help), value = FIELDS[name], getattr(plan, SETTINGS[name])
    if name in ("overlap", "random_share"):
        return st.number_input(label, 0, 100, round(100 * value), step=5, help=help, width=290) / 100
    if name not in EMPTY:
        return st.number_input(label, int(name == "coders"), 1_000, value, help=help, width=290)
    key = f"{name} {plan}"  # A box can be emptied again only if its default is empty.
    st.session_state.setdefault(key, value)
    return st.number_input(label, 0, MOST, None, 50, key=key, help=help, placeholder=EMPTY[name], width=290)


def draw(study: Study) -> None:
    current = study.load(CodingPlan)
    choosing, adjusting = st.columns([4, 3], gap="large")
    name = choosing.radio(
        "Who codes what",
        list(DESIGNS),
        list(DESIGNS).index(designs.name_of(current)),
        format_func=lambda name: DESIGNS[name].title,
        captions=[design.explanation for design in DESIGNS.values()],
        label_visibility="collapsed",
    )
    plan = replace(designs.starting_point(name, current), state="")
    with adjusting, st.form(f"plan {name} {plan}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            settings = {each: _field(each, plan) for each in (*DESIGNS[name].adjustable, "limit")}
        row = st.container(horizontal=True, vertical_alignment="center")
        if row.form_submit_button("Save", type="primary"):
            with frame.errors():
                plan_setup.apply(study, designs.adjusted(name, current, settings))
                st.session_state["plan saved"] = True
                st.rerun()
        if st.session_state.pop("plan saved", False):
            row.success("Saved. Coders follow this plan from their next item on.")
        elif not DESIGNS[name].fits(current):
            row.caption("This design is not in use until you save it.")
