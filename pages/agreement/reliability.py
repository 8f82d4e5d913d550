"""How far the coders agree, and where they do not."""

import pandas as pd
import streamlit as st

from annotator.analysis.agreement import by_round, charts, diagnosis, reliability, verdict, wording
from annotator.analysis.agreement.charts import MOST_CATEGORIES
from annotator.analysis.agreement.scope import (
    DRAWS,
    GROUPS,
    Coders,
    Scope,
    scope,
    scopes_by_draw,
    with_machines,
)
from annotator.common.plurals import counted
from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.coders import MODEL
from annotator.core.study import Study
from pages.agreement import parts
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.text import plain

FIGURES = ("value", "low", "high", "items")
MANY_VARIABLES = 4
VIEWS = ("All variables", "One variable")
ALPHA = "Krippendorff's alpha is 1 when coders always agree, and 0 when they agree no more than by chance."


@lead_page
def show(study: Study) -> None:
    st.title("Reliability")
    answer = st.container()
    if len(codebook.current(study).asked) >= MANY_VARIABLES:
        st.session_state.setdefault("reliability view", VIEWS[0])
        view = st.segmented_control(
            "View", VIEWS, required=True, key="reliability view", label_visibility="collapsed"
        )
        if view == VIEWS[0]:
            _all_variables(study, answer)
            return
    if (variable := widgets.choose_variable(study, any_kind=True)) is None:
        return
    if scope(study, variable).rows.empty:
        frame.first(
            "Reliability needs two people to code the same items on their own. Invite them, or import their codings.",
            "team",
            "Invite coders",
        )
        return
    with st.container(horizontal=True):
        within, coders, level = _choices(study, variable)
    with answer:
        st.markdown(f"**{plain(verdict.judgement(study, variable, coders, within.draw, level))}**")
        parts.offer_merges(study, within, within.names(coders))
    st.caption(plain(f"{ALPHA} {verdict.basis(study, variable, coders, within.draw, level)}"))
    if "random" not in scopes_by_draw(study, variable):
        frame.link("team", "Draw a random sample")
    if others := reliability.outside_the_sample(study, within, coders):
        st.caption(
            f"Two people have also coded {counted(others, 'item')} outside the random sample. To include those, "
            "choose All codings under Which items."
        )
    if len(within.names()) < 2:
        if len(codebook.current(study).asked) > 1:
            st.caption("If a second person has coded another variable, choose that one above.")
        frame.link("imports", "Import a second person's codings from a file")
    if with_machines(study, variable, within.draw).names(MODEL):
        frame.link("comparison", "This page is about people. See how far an LLM agrees with them")
    defined = not reliability.alpha(study, variable, coders, within.draw, level)["reason"].item()
    sections = {"Statistics": lambda: _statistics(study, within, coders, level)}
    if defined and variable.categorical:
        sections["By category"] = lambda: _categories(study, within, coders)
        sections["Confused categories"] = lambda: _confusions(study, within, coders)
    if defined:
        sections["By coder"] = lambda: _coders(study, within, coders, level)
    sections["Round by round"] = lambda: _rounds(study, variable, coders, level)
    parts.details(sections, "reliability tab")


def _all_variables(study: Study, answer: st.delta_generator.DeltaGenerator) -> None:
    rows = reliability.overview(study)
    answer.markdown(f"**{plain(verdict.of_all_variables(rows))}**")
    st.caption(
        f"{ALPHA} From 0.80 codings are reliable, and from 0.667 good enough for tentative conclusions. "
        "Click a row to look closer."
    )

    def look_closer() -> None:
        for row, _ in st.session_state["all variables"].selection.cells:
            st.session_state["reliability view"], st.session_state["variable box"] = (
                VIEWS[1],
                rows["variable"][row],
            )

    shown = rows.assign(
        verdict=[verdict.rating(row) for _, row in rows.iterrows()], draw=rows["draw"].map(DRAWS)
    )
    parts.table(
        shown[["variable", *["depth"] * bool((rows["depth"] > 1).any()), *FIGURES, "verdict", "draw"]],
        "all variables",
        {"value": "alpha"},
        height="content",
        key="all variables",
        on_select=look_closer,
        selection_mode="single-cell",
    )


def _choices(study: Study, variable: Variable) -> tuple[Scope, Coders, str]:
    options, levels = GROUPS | {"chosen": "Choose by name"}, reliability.levels(variable)
    group = widgets.kept_choice("Coders", "coders", list(options), format_func=options.__getitem__, width=180)
    within = scope(study, variable, parts.choose_draw(study, variable, scope(study, variable).draw))
    level = levels[0]
    if len(levels) > 1 and (variable.kind != "nominal" or "ratio" in levels):  # Numbers may be a scale.
        level = st.selectbox(
            "Level of measurement",
            levels,
            format_func=wording.LEVELS.__getitem__,
            help="At the nominal level any two different answers are a full miss. "
            "The others give credit for near ones.",
            width=180,
        )
    if group != "chosen":
        return within, group, level
    return within, tuple(st.multiselect("Coders to compare", within.names(), within.names()[:2])), level


def _statistics(study: Study, within: Scope, coders: Coders, level: str) -> None:
    variable = within.variable
    groups = reliability.side_by_side(study, variable, coders, level)
    if groups["value"].notna().sum() > 1:
        widgets.chart(charts.groups(groups), "alpha", groups)
    if variable.full.depth > 1:
        st.caption("Alpha at each depth of the code tree. At depth 1, every code counts for its top code.")
        depths = [
            reliability.alpha(study, view, coders, within.draw, level).assign(depth=wording.depth_name(view))
            for view in sorted(variable.depths, key=lambda view: view.depth)
        ]
        parts.table(
            wording.shown(pd.concat(depths), "depth", *FIGURES, "reason"),
            "depths",
            {"value": "alpha"},
        )
    rows = [reliability.alpha(study, variable, coders, within.draw, level)]
    rows.append(reliability.other_statistics(study, variable, coders, within.draw, level))
    named = wording.statistics(pd.concat(rows))
    several = ["coders"] if named["coders"].nunique() > 1 else []
    parts.table(named[["statistic", *several, *FIGURES, "reading"]], "statistics", height="content")


def _categories(study: Study, within: Scope, coders: Coders) -> None:
    st.caption(
        "Each category is set against all the others. One with a low alpha usually needs a sharper definition."
    )
    count, most = len(within.variable.names), None
    if count > MOST_CATEGORIES and not st.toggle(
        f"Show all {count:,} categories, not only the {MOST_CATEGORIES} most used"
    ):
        most = MOST_CATEGORIES
    rows = reliability.by_category(study, within.variable, coders, within.draw, most)
    if few := rows["category"].nunique() <= MOST_CATEGORIES:
        widgets.chart(charts.categories(rows, within.variable), "alpha by category", rows)
        for reason, names in rows.query("statistic == 'alpha' and reason != ''").groupby("reason")[
            "category"
        ]:
            st.caption(plain(f"Alpha is undefined for {', '.join(names)}. {reason}"))
    if not few or st.toggle("Show the figures"):
        parts.table(wording.statistics(rows)[["category", "statistic", *FIGURES, "reading"]], "categories")


def _confusions(study: Study, within: Scope, coders: Coders) -> None:
    pairs = diagnosis.confusions(study, within.variable, coders, within.draw)
    if pairs.empty:
        st.caption("No coder chose one category where another chose a different one instead.")
        return
    st.caption(
        "These are the categories that coders most often take for one another. Click a row to read the items."
    )
    headings = {
        "first": "one coder chose",
        "second": "another chose",
        "share": "share of all pairs of codings",
    }
    clicked = parts.table(
        pairs,
        "confusions",
        headings,
        ["share"],
        on_select="rerun",
        selection_mode="single-cell",
        height=min(35 * len(pairs) + 38, 213),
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


def _coders(study: Study, within: Scope, coders: Coders, level: str) -> None:
    names, most = within.names(coders), diagnosis.MOST_IN_HEAT_MAP
    cut = f" Only {most} of the {len(names):,} coders are shown: the experts, then the most active."
    st.caption("Each cell compares two coders on the items that both have coded." + cut * (len(names) > most))
    if len(pairs := diagnosis.pairs(study, within.variable, coders, within.draw)):
        measures = {"agreement": "Share of equal answers", "kappa": "Cohen's kappa"}
        measure = st.radio(
            "Measure",
            list(measures),
            format_func=measures.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
        )
        widgets.chart(charts.heat_map(pairs, names, measure), "coder pairs", pairs, width="content")
    if len(names) > 2:
        st.caption(
            "If alpha rises a lot without a coder, that coder departs from the rest and may need more training. "
            "Dropping coders just to raise alpha overstates reliability."
        )
        rows = wording.shown(diagnosis.without_each(study, within.variable, coders, within.draw, level))
        parts.table(rows, "without each coder", {"alpha": "alpha without them"})


def _rounds(study: Study, variable: Variable, coders: Coders, level: str) -> None:
    if len(by_round.of_pilots(study, variable)):
        st.caption("Alpha among all coders in each pilot, and then in the final data.")
        rows = by_round.table(study, variable)
        if rows["value"].notna().any():
            widgets.chart(charts.rounds(rows), "alpha by round", rows)
    st.caption(
        "Alpha under each version of the codebook, in today's categories. Compare only rows with the same kind of "
        "items, because the items that the classifier chooses are harder than random ones."
    )
    rows = wording.statistics(diagnosis.by_version(study, variable, coders, level))
    headings = {"version": "codebook version", "value": "alpha"}
    parts.table(wording.shown(rows, "version", "draw", *FIGURES, "reason"), "versions", headings)
