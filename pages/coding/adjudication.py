"""Settling ties, disagreements, "unsure" and notes, and choosing how codings become labels."""

from functools import partial

import streamlit as st

from annotator.coding.adjudication import cases
from annotator.coding.adjudication.deck import worklist
from annotator.core import rounds
from annotator.core.labels import RULES, LabelRule
from annotator.core.study import Study
from pages.coding.deck import deck
from pages.common import frame
from pages.common.frame import lead_page
from pages.common.widgets import choose_variable

EXPLANATIONS = {
    "open": "Ties, and items to which no coder gave an answer here. Those in the random sample come first.",
    "disagreements": "Items on which the coders differ.",
    "unsure": "Items of which at least one coder was unsure.",
    "notes": "Items on which a coder left a note.",
    "doubted": "Labels that the classifier finds least likely, outside the random sample. It may be wrong itself.",
    "disputed": "Labels that an LLM confidently disputes, outside the random sample. It may be wrong itself.",
    "decided": "Items that a lead has decided. Decide again to change the label; a skip withdraws your decision.",
}


@lead_page
def show(study: Study) -> None:
    frame.renews_itself()
    st.title("Adjudicate")
    lead, variable = frame.visitor().coder, choose_variable(study, any_kind=True, depths=False)
    if lead is None or variable is None:
        return
    rule = study.load(LabelRule).rule
    with st.expander(f"How codings become labels: {RULES[rule]}"):
        chosen = st.radio("Rule", list(RULES), list(RULES).index(rule), format_func=RULES.__getitem__)
        st.caption(
            "A lead's decision beats the rule. A tie has no label until you decide it or another coder breaks it."
        )
        if chosen != rule:
            study.save(LabelRule(chosen))
            st.rerun()

    found = cases.cases(study, variable)
    if rounds.current(study).kind == "pilot":
        frame.first(
            "A pilot is running. Its disagreements are on the Pilots page.", "pilots", "Review the pilot"
        )
    # A deck that is open stays, so that the decision that emptied the lists can be undone.
    if "cases" not in st.session_state and not any(map(len, found.values())):
        if rounds.current(study).kind != "pilot":
            st.info(
                "Nothing needs a decision. Ties, disagreements, unsure answers and notes gather here as people code."
            )
        return
    if st.session_state.get("cases") not in found:
        st.session_state["cases"] = next((kind for kind in found if len(found[kind])), "open")
    kind = st.segmented_control(
        "Go through",
        list(found),
        format_func=lambda kind: f"{cases.LISTS[kind]} ({len(found[kind]):,})",
        key="cases",
        required=True,
    )
    if kind is None:
        return
    st.caption(
        f"{EXPLANATIONS[kind]} Your decision sets the label; the codings, and so the agreement, stay as they are."
    )
    next_cards = partial(worklist, study, lead, variable, kind)
    deck(study, lead, f"adjudicate-{variable.id}", key=f"{kind}-{rule}", worklist=next_cards)
