"""How many more items a share, a difference or a trend needs."""

import streamlit as st

from annotator.analysis.findings import planning
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped, periods_of
from annotator.analysis.findings.planning import DrawPlan
from annotator.analysis.regression import trend
from annotator.core import items
from annotator.core.study import Study
from pages.findings import drawing_more
from pages.findings.grouping import choose_grouping

CORPUS, GROUPS = "The shares of the whole corpus", "The shares in each group or period"
DIFFERENCE, TREND = "The difference between two groups", "A trend over time"
NUMBER = "As much as I can with a set number of items"


def show(study: Study, known: VariableEvidence, category: str) -> None:
    dated = [column for column in items.columns(study) if periods_of(study, column)]
    goals = [CORPUS, *[GROUPS, DIFFERENCE] * bool(items.columns(study)), *[TREND] * bool(dated), NUMBER]
    goal = st.radio("What do you want to know?", goals)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        planned = (
            _trend(study, known, category, dated) if goal == TREND else _shares(study, known, category, goal)
        )
    if planned:
        drawing_more.offer(study, planned)


def _shares(study: Study, known: VariableEvidence, category: str, goal: str) -> DrawPlan | None:
    grouping = choose_grouping(study, "plan by") if goal in (GROUPS, DIFFERENCE) else Grouping()
    pair = choose_pair(study, grouping, "plan") if goal == DIFFERENCE else None
    if goal == DIFFERENCE and pair is None:
        return None
    wanted = st.selectbox(
        "For", [category, None], format_func=lambda name: name or "every category", width=220
    )
    if goal == NUMBER:
        return planning.for_number(
            study, known, st.number_input("Items", 1, None, 100, 50, width=160), wanted
        )
    points = st.number_input("To within ± points", 0.5, 49.0, 5.0, 0.5, format="%.1f", width=170)
    return planning.for_margin(study, known, points / 100, grouping, wanted, pair)


def _trend(study: Study, known: VariableEvidence, category: str, dated: list[str]) -> DrawPlan:
    column = st.selectbox("Column with the date", dated, width=220)
    found = trend.trend(study, known, category, column)
    usual = trend.usual_margin(found)
    points = st.number_input(
        "To within ± points a year", 0.0, None, usual, usual / 10, format="%g", width=220
    )
    return trend.plan(found, points)


def choose_pair(study: Study, grouping: Grouping, key: str) -> tuple[str, str] | None:
    if len(names := grouped(study, grouping).names) < 2:
        st.caption("Choose a column with at least two values.")
        return None
    first = st.selectbox("Compare", names, key=f"{key} first {grouping}", width=260)
    return first, st.selectbox("With", names, index=1, key=f"{key} second {grouping}", width=260)
