"""Choosing a column, or periods of it, to cut the corpus by."""

import streamlit as st

from annotator.analysis.findings.grouping import Grouping, periods_of, suggested_column
from annotator.core import items
from annotator.core.study import Study
from pages.common import frame

EACH_VALUE, NO_GROUPS = "each value", "(no groups)"


def last_grouping(study: Study) -> Grouping:
    """What the lead last chose on any page, or else the first column that looks like groups."""
    column, period = frame.choice("by") or suggested_column(study), frame.choice("period") or "month"
    return Grouping(column, None if period == EACH_VALUE else period)


def choose_grouping(study: Study, key: str, usual: Grouping | None = None) -> Grouping:
    """Opens on `usual`, or on the last choice. The whole corpus if the study has no column or none is chosen."""
    columns, usual = [NO_GROUPS, *items.columns(study)], usual or last_grouping(study)
    if st.session_state.get(key) not in columns:
        st.session_state[key] = usual.column if usual.column in columns else NO_GROUPS
    column = st.selectbox("Group by", columns, key=key, width=220)
    frame.keep_choice("by", column)
    if column == NO_GROUPS:
        return Grouping()
    if not (periods := periods_of(study, column)):
        return Grouping(column)
    choices, box = [*periods, EACH_VALUE], f"{key} period {column}"
    if st.session_state.get(box) not in choices:
        wanted = usual.period or (EACH_VALUE if column == usual.column else "month")
        st.session_state[box] = wanted if wanted in choices else choices[0]
    period = st.selectbox("Period", choices, key=box, width=150)
    frame.keep_choice("period", period)
    return Grouping(column, None if period == EACH_VALUE else period)
