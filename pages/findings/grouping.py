"""Choosing a column, or periods of it, to cut the corpus by."""

import streamlit as st

from annotator.analysis.findings.grouping import Grouping, periods_of, suggested_column
from annotator.core import items
from annotator.core.study import Study

EACH_VALUE = "each value"


def choose_grouping(study: Study, key: str) -> Grouping:
    """The whole corpus if the study has no column or the box is cleared."""
    columns, suggested = items.columns(study), suggested_column(study)
    first = st.session_state.setdefault(f"{key} opened", suggested)
    st.session_state.setdefault(key, first if first in columns else None)
    column = st.selectbox("Group by", columns, index=None, key=key, width=220, placeholder="Choose a column")
    st.session_state[f"{key} opened"] = column
    if column is None or not (periods := periods_of(study, column)):
        return Grouping(column)
    usual = periods.index("month") if "month" in periods else 0
    period = st.selectbox("Period", [*periods, EACH_VALUE], usual, key=f"{key} period {column}", width=150)
    return Grouping(column, None if period == EACH_VALUE else period)
