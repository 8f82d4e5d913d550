"""The Team page's form for who codes what."""

from dataclasses import replace

import streamlit as st

from annotator.coding import stuck_items
from annotator.coding.queue import plan_setup
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from pages.common import frame

MOST_CODERS, MOST_ITEMS = 1_000, 100_000_000


def _percent(label: str, share: float, help: str) -> float:
    return st.number_input(label, 0, 100, round(100 * share), step=5, help=help) / 100


def draw(study: Study) -> None:
    plan = study.load(CodingPlan)
    st.caption(
        "Items go out in two ways. **Random** ones describe the corpus, so agreement and findings rest on them. "
        "**Active** ones are those that the model picks to learn from."
    )
    st.info("  \n".join(plan_setup.describe(study)))
    for sentence in stuck_items.find(study).sentences:
        st.warning(sentence)
    with st.form(f"plan {replace(plan, state='')}"):
        first, second, third = st.columns(3, vertical_alignment="bottom")
        size = first.number_input(
            "Draw a random sample of",
            0,
            MOST_ITEMS,
            plan.sample_cap,
            step=50,
            placeholder="It grows as people code",
            help="These items go out first, and every headline figure rests on them.",
        )
        random_experts = second.number_input(
            "Experts on each random item", 0, MOST_CODERS, plan.random_experts
        )
        random_crowd = third.number_input(
            "Crowd coders on each random item", 0, MOST_CODERS, plan.random_crowd
        )
        first, second, third = st.columns(3, vertical_alignment="bottom")
        picking = first.checkbox("Also code active items", plan.random_share < 1)
        active_experts = second.number_input(
            "Experts on each active item", 0, MOST_CODERS, plan.active_experts
        )
        active_crowd = third.number_input(
            "Crowd coders on each active item", 0, MOST_CODERS, plan.active_crowd
        )
        st.caption("With 0 experts and 0 crowd coders, any one coder will do. A lead codes as an expert.")
        with st.expander("A cap per coder, and the mix"):
            cap = st.number_input(
                "Most items for one coder",
                0,
                MOST_ITEMS,
                plan.coder_cap,
                step=50,
                placeholder="No cap",
                help="Over all rounds. Leads have no cap.",
            )
            share = _percent(
                "Random items among new ones (%)",
                plan.random_share if plan.random_share < 1 else CodingPlan().random_share,
                "While the sample grows as people code.",
            )
            second_share = _percent(
                "Random items that a second coder sees (%)",
                plan.second_share,
                "Where any one coder will do. Agreement needs items with two coders.",
            )
        if st.form_submit_button("Save", type="primary"):
            with frame.errors():
                plan_setup.apply(
                    study,
                    replace(
                        plan,
                        random_share=share if picking else 1.0,
                        second_share=second_share,
                        random_experts=random_experts,
                        random_crowd=random_crowd,
                        active_experts=active_experts,
                        active_crowd=active_crowd,
                        sample_cap=size,
                        coder_cap=cap,
                    ),
                )
                st.rerun()
    frame.link("items", "Give a batch to named coders on the Items page")
