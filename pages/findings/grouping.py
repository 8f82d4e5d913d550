"""Choosing a column, or periods of it, to cut the corpus by."""

import streamlit as st

from annotator.analysis.findings.grouping import Grouping, periods_of, suggested_column
from annotator.core import items
from annotator.core.study import Study

EACH_VALUE = "each value"


def choose_grouping(study: Study, key: str, usual: Grouping | None = None) -> Grouping:
    """The whole corpus if the study has no column or the box is cleared."""
    columns, usual = items.columns(study), usual or Grouping(suggested_column(study), "month")
    first = st.session_state.setdefault(f"{key} opened", usual.column)
    st.session_state.setdefault(key, first if first in columns else None)
    column = st.selectbox("Group by", columns, index=None, key=key, width=220, placeholder="Choose a column")
    st.session_state[f"{key} opened"] = column
    if column is None or not (periods := periods_of(study, column)):
        return Grouping(column)
    choices, wanted = (
        [*periods, EACH_VALUE],
        usual.period or (EACH_VALUE if column == usual.column else "month"),
    )
    place = choices.index(wanted) if wanted in choices else 0
    period = st.selectbox("Period", choices, place, key=f"{key} period {column}", width=150)
    return Grouping(column, None if period == EACH_VALUE else period)
