"""Can non-experts do this job? The crowd and imported models against the experts."""

import pandas as pd
import streamlit as st

from annotator.analysis.agreement import charts, comparison, conclusion, experiment, wording
from annotator.analysis.agreement.scope import DRAWS, Scope, scope, scopes_by_draw
from annotator.core.study import Study
from pages.agreement.spelling import offer_merges
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain


@lead_page
def show(study: Study) -> None:
    st.title("Experts and crowd")
    if (variable := widgets.choose_variable(study)) is None:
        return
    draws, draw = list(scopes_by_draw(study, variable)), comparison.default_draw(study, variable)
    if len(draws) > 1:
        draw = st.selectbox("Items", draws, index=draws.index(draw), format_func=DRAWS.__getitem__, width=200)
    within = scope(study, variable, draw)
    if reason := comparison.obstacle(within):
        frame.first(reason, "team", "Invite coders")
        return
    verdict = st.empty()  # Filled last, so that the charts need not wait for the pooling.
    offer_merges(study, within, within.roles.index.tolist())
    st.caption(within.note)
    _pairs(study, within)
    _against_experts(study, within)
    with st.spinner("Pooling the crowd"):
        _pooling(study, within)
    if supported := conclusion.conclusion(study, variable, draw):
        verdict.markdown(f"**{plain(supported)}**")
    _experiment(study, within)


def _pairs(study: Study, within: Scope) -> None:
    st.subheader("Who agrees with whom")
    st.caption(
        "Overall, how often the two give the same answer. For a category, how often both chose it when one did."
    )
    rows = comparison.pairwise(study, within.variable, within.draw)
    widgets.chart(charts.pairwise(rows), "pairwise agreement", rows)


def _against_experts(study: Study, within: Scope) -> None:
    st.subheader("Against the experts")
    st.caption(
        "The reference is the experts' majority, and a tie on either side earns part credit. "
        "An expert is scored against the other experts: that is the ceiling."
    )
    table = comparison.against_experts(study, within.variable, within.draw)
    rows = comparison.overview(table)
    groups = rows[rows["role"].isin(["group", "model"])]
    widgets.chart(charts.accuracies(groups), "accuracy of groups", groups)
    st.caption(
        "A category is listed as over- or under-used where the 95% interval excludes the experts' share."
    )
    widgets.table(rows, "accuracy")
    frame.lead_fragment(lambda: _by_category(table, rows))


def _by_category(table: pd.DataFrame, rows: pd.DataFrame) -> None:
    names = rows["coder"].unique().tolist()
    who = st.selectbox("By category for", names, index=names.index(comparison.main_source(rows)), width=320)
    st.caption(
        "Precision: how often the experts agree when they choose a category. Recall: how much of the experts' use "
        "of it they find. Overuse: their share of it minus the experts'."
    )
    chosen = comparison.beside_ceiling(table, who)
    for column, statistic in zip(st.columns(2), ("precision", "recall"), strict=True):
        with column:
            widgets.chart(
                charts.by_category(chosen, statistic), statistic, chosen[chosen["statistic"] == statistic]
            )
    if st.toggle("Show the figures by category"):
        widgets.table(wording.shown(chosen.drop(columns="role")), "by category")


def _pooling(study: Study, within: Scope) -> None:
    curve = comparison.pooling(study, within.variable, within.draw)
    if curve.empty:
        return
    st.subheader("How many workers equal one expert")
    st.caption(
        "Random pools of each item's crowd coders and a held-out expert (grey) face the same other experts on the "
        "same items. The gap is the pool's agreement minus the expert's."
        if curve["gap"].notna().any()
        else "Random pools of each item's crowd coders against the experts. "
        "Too few items have two experts to hold one out."
    )
    widgets.chart(charts.pooling(curve), "pooling curve", curve)
    frame.lead_fragment(lambda: _costs(curve))


def _costs(curve: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        rates = [
            st.number_input(
                f"Cost of one coding by {who}", min_value=0.0, value=None, step=0.01, format="%.3f", width=260
            )
            for who in ("an expert", "a crowd coder")
        ]
    rows = comparison.with_costs(curve, *rates).dropna(axis=1, how="all").replace({"method": wording.METHODS})
    widgets.table(
        rows,
        "pooling",
        height="content",
        column_config={"cost": st.column_config.NumberColumn("cost of 1,000 items", format="%.2f")},
    )


def _experiment(study: Study, within: Scope) -> None:
    st.subheader("Whose labels train the better classifier")
    st.caption(
        "One classifier for each coder or group learns a category against the rest, with the same folds."
    )
    names, name = within.variable.names, f"comparison {within.variable.id} {within.draw}"
    last = results.last_options(study, name).get("options", experiment.ExperimentOptions())
    first = last.category if last.category in names else within.variable.category_of_interest.name
    learners = experiment.LEARNERS
    with st.container(horizontal=True):
        category = st.selectbox("Category", names, index=names.index(first), width=240)
        learner = st.selectbox(
            "Classifier", list(learners), list(learners).index(last.learner), learners.__getitem__, width=240
        )
    options = {
        "variable": within.variable.name,
        "draw": within.draw,
        "options": experiment.ExperimentOptions(category, learner),
    }
    computation = results.Computation(study, name, experiment.run, options)
    if (trained := results.kept(computation, "Train the classifiers")) is None:
        return
    st.markdown(f"**{plain(conclusion.of_experiment(trained))}**")
    st.caption(
        plain(
            f"{trained.learner} on {trained.category}, {trained.items:,} items, {trained.repeats} runs of 5-fold "
            "cross-validation. Only scores against the experts compare across sources; "
            "the gap is to a classifier that learnt the same items from the experts."
        )
    )
    if trained.left_out:
        st.caption(plain(conclusion.left_out_of(trained)))
    widgets.chart(charts.experiment(trained.scores), "classifier F1", trained.scores)
    with st.expander("All scores"):
        widgets.table(trained.scores, "classifier scores")
    st.caption(
        f"Top terms ({trained.terms_learner}, fitted to all items). A minus speaks against the category."
    )
    widgets.table(experiment.side_by_side(trained.terms), "top terms")
