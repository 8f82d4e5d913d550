"""Settling ties, disagreements, "unsure" and notes, and choosing how codings become labels."""

from functools import partial

import streamlit as st

from annotator.coding.adjudication import cases
from annotator.coding.adjudication.deck import worklist
from annotator.common.plurals import counted
from annotator.core import rounds
from annotator.core.labels import RULES, LabelRule
from annotator.core.study import Study
from pages.coding.deck import deck
from pages.common import frame
from pages.common.frame import lead_page
from pages.common.widgets import choose_variable, plain

EXPLANATIONS = {
    "open": "These items have no label, because the coders are tied or gave no answer. Your answer sets the label.",
    "disagreements": "The coders differ on these items. Your answer sets the label.",
    "unsure": "At least one coder was unsure of these items. Your answer sets the label.",
    "notes": "A coder left a note on these items. Your answer sets the label, and Skip leaves it as it is.",
    "doubted": "The classifier finds these labels unlikely, but it may be wrong. The random sample is left out.",
    "disputed": "An LLM confidently disputes these labels, but it may be wrong. The random sample is left out.",
    "decided": "A lead has decided these items. Answer again to change the label. Skip withdraws your decision.",
}
NOTHING = (
    "Nothing needs a decision. Ties, disagreements, unsure answers and notes gather here as people code."
)


@lead_page
def show(study: Study) -> None:
    frame.renews_itself()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Adjudicate", width="content")
        lead, variable = frame.visitor().coder, choose_variable(study, any_kind=True, depths=False)
    if lead is None or variable is None:
        return
    rule, found = study.load(LabelRule).rule, cases.cases(study, variable)
    piloting = rounds.current(study).kind == "pilot"
    if piloting:
        frame.first(
            "A pilot is running. Its disagreements are on the Pilots page.", "pilots", "Review the pilot"
        )
    # A deck that is open stays, so that the decision that emptied the lists can be undone.
    if "cases" in st.session_state or any(map(len, found.values())):
        kind = _choose_list({kind: len(listed) for kind, listed in found.items()})
        next_cards = partial(worklist, study, lead, variable, kind)
        deck(study, lead, f"adjudicate-{variable.id}", key=f"{kind}-{rule}", worklist=next_cards)
    elif not piloting:
        st.info(NOTHING)
    with st.container():
        for name, count in cases.follow_ups(study, variable).items():
            st.info(
                plain(f"“{name}” is still open for {counted(count, 'item')}. Choose that variable above.")
            )
    _choose_rule(study, rule)


def _choose_list(sizes: dict[str, int]) -> str:
    if st.session_state.get("cases") not in sizes:
        st.session_state["cases"] = next((kind for kind, size in sizes.items() if size), "open")
    st.segmented_control(
        "List to go through",
        list(sizes),
        format_func=lambda kind: f"{cases.LISTS[kind]} ({sizes[kind]:,})",
        key="cases",
        required=True,
        label_visibility="collapsed",
    )
    kind: str = st.session_state["cases"]
    st.caption(EXPLANATIONS[kind])
    return kind


def _choose_rule(study: Study, rule: str) -> None:
    with st.expander(f"How codings become labels: {RULES[rule]}"):
        st.write(
            "Your decision on an item sets its label. It leaves the coders' answers, and so their agreement, as "
            "they are. All other items get their label by this rule. A tie has no label until you decide it or "
            "another coder breaks it."
        )
        chosen = st.radio("Rule", list(RULES), list(RULES).index(rule), format_func=RULES.__getitem__)
    if chosen != rule:
        study.save(LabelRule(chosen))
        st.rerun()
