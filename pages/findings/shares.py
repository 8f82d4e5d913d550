"""Each category's share of the corpus and of its groups."""

import functools

import pandas as pd
import streamlit as st

from annotator.analysis.findings import charts, planning, shares, wording
from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.regression_export import regression_table
from annotator.analysis.findings.shares import CORRECTED, COUNTED, LABELS_ONLY, METHODS
from annotator.analysis.regression import trend
from annotator.coding.adjudication import cases
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items
from annotator.core.study import Study
from annotator.files.writing import table_bytes
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.findings import drawing_more, share_planner
from pages.findings.grouping import choose_grouping

FEW_OPEN = 10
TABS = ["Whole corpus", "By group", "How many more items?"]
HEADS = {
    "share": "share",
    "low": "95% interval from",
    "high": "to",
    "items": "items",
    "labels": "labels in the sample",
    "open": "sampled, without a label",
    "note": "note",
}


@lead_page
def show(study: Study) -> None:
    st.title("Shares")
    if (variable := widgets.choose_variable(study)) is None:
        return
    known = latest_evidence(study, variable)
    drawing_more.last_draw(study)
    if not shares.item_counts(known).coded:
        frame.first("Code some items first. Each category's share then appears here.", "code", "Code")
        drawing_more.first_sample(study, known)
        with st.expander(TABS[2]):
            share_planner.show(study, known, variable.category_of_interest.name)
        return
    if known.predicted is None and items.any_text(study):
        widgets.with_predictions(study, variable.full)
    results.follow_classifier(study, variable.full)
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if frame.choice("category") not in (names := shares.shown_categories(known)):
            frame.keep_choice("category", shares.usual_category(study, known))
        category = widgets.kept_choice("Category", "category", names)
        applicable = bool(known.applicable) and st.toggle(
            f"Count only the items that {plain(variable.name)} applies to"
        )
    with answer:
        _answer(study, known, category, applicable)
    corpus, groups, more = st.tabs(TABS, key="shares tab", on_change="rerun")
    with corpus, frame.errors():
        if corpus.open:
            _corpus(study, known, applicable)
    with groups, frame.errors():
        if groups.open:
            _groups(study, known, category, applicable)
    with more, frame.errors():
        if more.open:
            share_planner.show(study, known, category)


def _answer(study: Study, known: VariableEvidence, category: str, applicable: bool) -> None:
    found = shares.item_counts(known)
    if headline := wording.headline(study, known, category, applicable):
        st.markdown(f"**{plain(headline)}**")
    alone = wording.machines_alone(study, known, category, applicable)
    st.caption(plain(" ".join([wording.rests_on(study, known), *wording.remarks(known), *alone])))
    # A few open items are the cards that coders still hold, and nothing to act on.
    routine = found.labels and not found.unreached and not known.no_model and found.open <= FEW_OPEN
    if cautions := wording.cautions(known):
        usual = " A few are always waiting while the queue keeps adding to the sample." * bool(routine)
        (st.caption if routine else st.warning)(plain(" ".join(cautions) + usual))
    with st.container(horizontal=True, vertical_alignment="center"):
        drawing_more.first_sample(study, known)
        if (unasked := planning.never_asked(study, known)) and not study.snapshot.name:
            why = f"They were coded before {plain(known.variable.name)} was added to the codebook."
            if st.button(f"Send {counted(len(unasked), 'sampled item')} out again", help=why):
                planning.ask_again(study, known)
                st.rerun()
        if found.open > FEW_OPEN:
            frame.link("code", "Code")
        if found.open and len(cases.cases(study, known.variable.full)["open"]):
            frame.link("adjudication", "Decide ties")


def _methods(rows: pd.DataFrame, key: str) -> list[str]:
    usual = (
        [CORRECTED] if charts.selected(rows, [CORRECTED])["share"].notna().any() else [COUNTED, LABELS_ONLY]
    )
    chosen = (
        st.pills("Methods", list(METHODS), selection_mode="multi", default=usual, key=f"{key} {usual}")
        or usual
    )
    st.caption("  \n".join(f"**{method}.** {METHODS[method]}" for method in METHODS if method in chosen))
    return chosen


def _table(rows: pd.DataFrame, first: str, name: str) -> None:
    config = HEADS | {
        each: st.column_config.NumberColumn(HEADS[each], format="percent") for each in list(HEADS)[:3]
    }
    widgets.table(rows, name, column_order=[first, "method", *HEADS], column_config=config)


def _corpus(study: Study, known: VariableEvidence, applicable: bool) -> None:
    rows, above = shares.shares(study, known, Grouping(), applicable), st.container()
    rows = charts.selected(shares.without_unused_parents(rows, known), _methods(rows, "corpus methods"))
    with above:
        title = f"Share of {wording.population(known, applicable)}"
        widgets.chart(charts.dot_and_whisker(rows, known.variable, "category", title), "shares", rows)
        st.caption(f"{wording.whiskers(rows)} {charts.categories_left_out(rows)}")
    with st.expander("The table behind the chart"):
        _table(rows, "category", "shares table")
    if shares.item_counts(known).labels:
        with st.expander("Data for your own analyses"):
            st.markdown(
                "This file has each item's chance of being sampled, its label if it is in the random sample, and "
                "its prediction, beside your own columns. For each category it has a column whose name starts with "
                "`corrected`. Use that as the outcome of a linear regression with robust or clustered errors."
            )
            with st.container(horizontal=True):
                for kind, label in {"csv": "CSV, for R", "dta": "Stata", "sav": "SPSS"}.items():
                    widgets.download(
                        label, f"regression.{kind}", functools.partial(_own_data, study, known, kind)
                    )


def _own_data(study: Study, known: VariableEvidence, kind: str) -> bytes:
    return table_bytes(regression_table(study, known), kind)


def _every_category(rows: pd.DataFrame) -> None:
    first = charts.selected(rows, rows["method"].iloc[:1].tolist())
    cut = f" The {charts.MOST_GROUPS} largest groups are shown." * (
        rows["group"].nunique() > charts.MOST_GROUPS
    )
    st.caption(f"These are the {first['method'].iloc[0]} shares, with their 95% intervals.{cut}")
    widgets.table(charts.crossed(charts.largest_groups(first)), "shares of every category")
    widgets.download(
        "All groups, as numbers (CSV)", "shares.csv", lambda: table_bytes(rows, "csv"), key="all shares"
    )


def _groups(study: Study, known: VariableEvidence, category: str, applicable: bool) -> None:
    if not items.columns(study):
        st.info("To compare groups, import the items with a column such as party or date.")
        return
    with st.container(horizontal=True):
        grouping = choose_grouping(study, "shares by")
    if grouping.column is None:
        return
    every, above = shares.shares(study, known, grouping, applicable), st.container()
    methods = _methods(every, "group methods")
    rows = charts.selected(every, methods, category)
    with above:
        st.markdown(plain(wording.by_group(rows, grouping)))
        widgets.chart(charts.by_group(rows, known.variable, grouping.period), "shares by group", rows)
        st.caption(
            f"{wording.whiskers(rows, bool(grouping.period))} {charts.left_out(rows, grouping.period)}"
        )
        if grouping.period and not applicable:
            try:
                st.markdown(trend.sentence(trend.trend(study, known, category, grouping.column)))
            except UserError as error:
                st.caption(plain(f"There is no trend line yet. {error}"))
    with st.expander("The table behind the chart"):
        _table(rows, "group", "shares by group table")
    with st.expander(plain(f"Every category by {grouping}")):
        _every_category(charts.selected(shares.without_unused_parents(every, known), methods))
    if wording.rests_on(study, known):
        st.subheader("Is there a difference between two groups?")
        with st.container(horizontal=True):
            pair = share_planner.choose_pair(study, grouping, "difference")
        if pair:
            gaps = shares.differences(study, known, grouping, *pair, applicable)
            st.markdown(plain(wording.difference(gaps.iloc[known.column(category)])))
            st.caption("If you try many pairs, about one in twenty will seem to differ by chance alone.")
