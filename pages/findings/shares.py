"""Each category's share of the corpus and of its groups."""

import pandas as pd
import streamlit as st

from annotator.analysis.findings import charts, planning, shares, wording
from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.analysis.findings.grouping import Grouping, grouped, suggested_column
from annotator.analysis.findings.regression_export import regression_table
from annotator.analysis.findings.shares import CORRECTED, COUNTED, LABELS_ONLY, METHODS
from annotator.coding.adjudication import cases
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.study import Study
from annotator.files.writing import table_bytes
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.findings.grouping import choose_grouping

FEW_OPEN = 10
SHOWN = [
    "category",
    "group",
    "method",
    "share",
    "low",
    "high",
    "items",
    "labels",
    "open",
    "extra_codings",
    "note",
]


@lead_page
def show(study: Study) -> None:
    st.title("Findings")
    if (variable := widgets.choose_variable(study)) is None:
        return
    known = latest_evidence(study, variable)
    if drawn := st.session_state.pop("drawn", ""):
        st.success(drawn)
    if shares.item_counts(known).coded:
        if known.predicted is None:
            widgets.with_predictions(study, variable)
        results.follow_classifier(study, variable)
        _state(study, known)
        methods = _corpus(study, known)
        with frame.errors():
            _groups(study, known, methods)
    else:
        frame.first("Code some items first. Each category's share then appears here.", "code", "Code")
        _offer_draw(study, known)
    frame.lead_fragment(lambda: _planner(study, latest_evidence(study, variable)))
    if shares.item_counts(known).labels:
        _export(study, known)


def _state(study: Study, known: VariableEvidence) -> None:
    found = shares.item_counts(known)
    # A few open items are the cards that coders still hold, and nothing to act on.
    routine = found.labels and not found.unreached and not known.no_model and found.open <= FEW_OPEN
    for caution in wording.cautions(known):
        (st.caption if routine else st.warning)(plain(caution))
    _offer_draw(study, known)
    if found.open:
        with st.container(horizontal=True):
            frame.link("code", "Code")
            if len(cases.cases(study, known.variable)["open"]):
                frame.link("adjudication", "Decide ties")


def _offer_draw(study: Study, known: VariableEvidence) -> None:
    if size := planning.catch_up_size(known):
        label = f"Draw {counted(size, 'item')} {'from those' if shares.item_counts(known).sampled else 'at random'}"
        if st.button(label, type="primary"):
            _announce(planning.catch_up(study, known))


def _announce(count: int) -> None:
    st.session_state["drawn"] = f"Drew {counted(count, 'item')}. Coders get them next."
    st.rerun()


def _methods(known: VariableEvidence) -> list[str]:
    usual = [CORRECTED] if shares.item_counts(known).labels else [COUNTED, LABELS_ONLY]
    chosen = st.pills("Methods", list(METHODS), selection_mode="multi", default=usual) or usual
    st.caption(
        "  \n".join(f"**{method}.** {meaning}" for method, meaning in METHODS.items() if method in chosen)
    )
    return chosen


def _table(rows: pd.DataFrame, name: str) -> None:
    with st.expander("As a table"):
        widgets.table(rows[SHOWN], f"{name} table")


def _corpus(study: Study, known: VariableEvidence) -> list[str]:
    """Returns the methods chosen below its chart."""
    st.subheader("The whole corpus")
    rows = shares.shares(study, known)
    st.markdown(plain(wording.rests_on(study, known)))
    above, methods = st.container(), _methods(known)
    rows = charts.selected(rows, methods)
    with above:
        st.caption(wording.whiskers(rows))
        figure = charts.dot_and_whisker(rows, known.variable, "category", "Share of the corpus")
        widgets.chart(figure, "shares", rows)
    _table(rows, "shares")
    return methods


def _groups(study: Study, known: VariableEvidence, methods: list[str]) -> None:
    st.subheader("By group")
    if not items.columns(study):
        st.caption("Import the items with a column such as agency or date to compare groups.")
        return
    with st.container(horizontal=True):
        grouping, names = choose_grouping(study, "shares by"), known.variable.names
        category = st.selectbox(
            "Category", names, names.index(known.variable.category_of_interest.name), width=260
        )
    if grouping.column is None:
        return
    rows = shares.shares(study, known, grouping)
    own = charts.selected(rows, methods, category)
    if left_out := charts.left_out(own, grouping.period):
        st.caption(left_out)
    widgets.chart(charts.by_group(own, known.variable, grouping.period), "shares by group", own)
    _table(charts.selected(rows, methods), "shares by group")
    if shares.item_counts(known).labels and len(grouped(study, grouping).names) > 1:
        frame.lead_fragment(lambda: _difference(study, known, grouping))


def _difference(study: Study, known: VariableEvidence, grouping: Grouping) -> None:
    st.subheader("Difference between two groups")
    names = grouped(study, grouping).names
    with st.container(horizontal=True):
        first = st.selectbox("First group", names, width=300)
        second = st.selectbox("Minus", names, index=1, width=300)
    st.caption(
        "Corrected shares, with 95% intervals. One that leaves out 0 shows a difference in this corpus; "
        "try many pairs, and one in twenty may do so by chance."
    )
    rows = shares.differences(study, known, grouping, first, second)
    widgets.table(rows, "difference", column_order=["category", "difference", "low", "high", "note"])


def _planner(study: Study, known: VariableEvidence) -> None:
    st.subheader("How many more items?")
    columns, suggested = ["", *items.columns(study)], suggested_column(study) or ""
    with st.container(horizontal=True):
        points = st.number_input("Margin, ± points", 0.5, 49.0, 5.0, 0.5, format="%.1f", width=160)
        column = st.selectbox(
            "In each", columns, columns.index(suggested), lambda name: name or "whole corpus", width=220
        )
        category = st.selectbox(
            "For", ["", *known.variable.names], format_func=lambda name: name or "every category", width=260
        )
    wanted = (column or None, points / 100, category or None)
    rows = planning.plan(study, known, *wanted)
    st.markdown(wording.plan(rows, points / 100))
    if column:
        with st.expander("By group"):
            widgets.table(rows, "plan")
    if (more := int(rows["more"].sum())) and st.button(f"Draw and queue {counted(more, 'item')}"):
        _announce(planning.draw_plan(study, known, *wanted))


def _export(study: Study, known: VariableEvidence) -> None:
    st.subheader("For regressions")
    st.caption(
        "Each item's inclusion probability, sampled label and out-of-fold prediction, beside your columns. "
        "Regress a category's `corrected_NAME` column on them, with robust standard errors, to keep the "
        "model's errors out of the coefficients."
    )
    widgets.download(
        "Download CSV", "regression.csv", lambda: table_bytes(regression_table(study, known), "csv")
    )
