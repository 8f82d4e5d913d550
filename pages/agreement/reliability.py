"""How far the coders agree, and where they do not."""

import pandas as pd
import streamlit as st

from annotator.analysis.agreement import charts, diagnosis, reliability, verdict, wording
from annotator.analysis.agreement.scope import DRAWS, GROUPS, Coders, Scope, scope, scopes_by_draw
from annotator.core.codebook import Variable
from annotator.core.study import Study
from pages.agreement.spelling import offer_merges
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

FIGURES = ("value", "low", "high", "items")


@lead_page
def show(study: Study) -> None:
    st.title("Reliability")
    if (variable := widgets.choose_variable(study)) is None:
        return
    if scope(study, variable).rows.empty:
        st.info(
            "Reliability needs two people to code the same items blind. Invite them, or import their codings."
        )
        frame.link("team", "Invite coders")
        return
    within, coders, level = _choices(study, variable)
    row = reliability.alpha(study, variable, coders, within.draw, level)
    st.markdown(f"**{plain(verdict.judgement(study, variable, coders, within.draw, level))}**")
    offer_merges(study, within, within.names(coders))
    st.caption(plain(verdict.basis(study, variable, coders, within.draw, level)))
    if "random" not in scopes_by_draw(study, variable):
        frame.link("team", "Draw a random sample")
    _groups(study, variable, coders, level)
    if not row["reason"].iloc[0]:
        _statistics(study, within, coders, level, row)
        frame.lead_fragment(lambda: _categories(study, within, coders))
        frame.lead_fragment(lambda: _heat_map(study, within, coders))
        frame.lead_fragment(lambda: _confusions(study, within, coders))
        _without_each(study, within, coders, level)
    _versions(study, variable, coders, level)


def _choices(study: Study, variable: Variable) -> tuple[Scope, Coders, str]:
    with st.container(horizontal=True, gap="medium"):
        options = GROUPS | {"chosen": "Choose"}
        group = st.segmented_control(
            "Coders", list(options), default="all", required=True, format_func=options.__getitem__
        )
        draws = list(scopes_by_draw(study, variable))
        draw = (
            st.selectbox("Items", draws, format_func=DRAWS.__getitem__, width=200)
            if len(draws) > 1
            else draws[0]
        )
        levels = reliability.LEVELS_OF[variable.kind]
        level = st.selectbox(
            "Level of measurement", levels, format_func=wording.LEVELS.__getitem__, width=180
        )
    within = scope(study, variable, draw)
    if group != "chosen":
        return within, group, level
    return (
        within,
        tuple(st.multiselect("Coders to compare", within.names(), default=within.names()[:2])),
        level,
    )


def _groups(study: Study, variable: Variable, coders: Coders, level: str) -> None:
    rows = reliability.side_by_side(study, variable, coders, level)
    if rows["value"].notna().any():
        widgets.chart(charts.groups(rows), "alpha", rows)
    for row in wording.statistics(rows[rows["reason"] != ""]).itertuples():
        st.caption(plain(f"{row.coders}, {row.draw.lower()}: undefined. {row.reason}"))


def _statistics(study: Study, within: Scope, coders: Coders, level: str, alpha: pd.DataFrame) -> None:
    st.subheader("All statistics")
    st.caption(
        "Low and high are the 95% interval. Items are those with two or more blind codings, test questions aside."
    )
    others = reliability.other_statistics(study, within.variable, coders, within.draw, level)
    widgets.table(
        wording.shown(
            wording.statistics(pd.concat([alpha, others])), "statistic", "coders", *FIGURES, "reading"
        ),
        "statistics",
    )


def _categories(study: Study, within: Scope, coders: Coders) -> None:
    st.subheader("By category")
    st.caption("Each category against all the others. A low one usually needs a sharper definition.")
    rows = reliability.by_category(study, within.variable, coders, within.draw)
    widgets.chart(charts.categories(rows, within.variable), "alpha by category", rows)
    for reason, names in rows.query("statistic == 'alpha' and reason != ''").groupby("reason")["category"]:
        st.caption(plain(f"Undefined for {', '.join(names)}. {reason}"))
    if st.toggle("Show the figures by category"):
        widgets.table(
            wording.shown(wording.statistics(rows), "category", "statistic", *FIGURES, "reading"),
            "categories",
        )


def _heat_map(study: Study, within: Scope, coders: Coders) -> None:
    st.subheader("Coder by coder")
    names, most = within.names(coders), diagnosis.MOST_IN_HEAT_MAP
    cut = (
        f" Shown are {most} of {len(names):,} coders, experts and the most active first; choose others above."
    )
    st.caption(
        "Each pair on the items that both coded; an empty cell shares none." + cut * (len(names) > most)
    )
    if len(pairs := diagnosis.pairs(study, within.variable, coders, within.draw)):
        measures = {"agreement": "Percent agreement", "kappa": "Cohen's kappa"}
        measure = st.radio(
            "Measure",
            list(measures),
            format_func=measures.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
        )
        widgets.chart(charts.heat_map(pairs, names, measure), "coder pairs", pairs, width="content")


def _confusions(study: Study, within: Scope, coders: Coders) -> None:
    st.subheader("Confused categories")
    pairs = diagnosis.confusions(study, within.variable, coders, within.draw)
    if pairs.empty:
        st.caption("No coder chose one category where another chose a different one instead.")
        return
    st.caption(
        "Items on which one coder chose the first and another the second, and the share of all pairs of codings "
        "that split this way. Click a row to read the items."
    )
    clicked = widgets.table(
        pairs, "confusions", on_select="rerun", selection_mode="single-cell"
    ).selection.cells
    pair = pairs.iloc[min(clicked[0][0], len(pairs) - 1) if clicked else 0]
    found = diagnosis.confused_items(
        study, within.variable, coders, within.draw, pair["first"], pair["second"]
    )
    st.markdown(
        plain(
            f"{pair['first']} or {pair['second']}: {len(found):,} of {pair['items']:,} items, most evenly split first"
        )
    )
    widgets.table(
        found,
        "confused items",
        row_height=84,
        column_config={"text": st.column_config.TextColumn(width="large")},
    )


def _without_each(study: Study, within: Scope, coders: Coders, level: str) -> None:
    if len(within.names(coders)) > 2:
        st.subheader("Alpha without each coder")
        st.caption(
            "A large positive change marks a coder who departs from the rest. "
            "Dropping coders to raise alpha overstates reliability."
        )
        widgets.table(
            wording.shown(diagnosis.without_each(study, within.variable, coders, within.draw, level)),
            "without each coder",
        )


def _versions(study: Study, variable: Variable, coders: Coders, level: str) -> None:
    st.subheader("By codebook version")
    st.caption(
        "Codings made under the same version, pilots included, in today's categories. Compare like draws only."
    )
    rows = wording.statistics(diagnosis.by_version(study, variable, coders, level))
    widgets.table(wording.shown(rows, "version", "draw", *FIGURES, "reason"), "versions")
