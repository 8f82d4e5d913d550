"""Whose labels train the better classifier."""

import streamlit as st

from annotator.analysis.agreement import charts, conclusion, experiment
from annotator.analysis.agreement.scope import Scope
from annotator.core.study import Study
from pages.agreement import parts
from pages.common import results, widgets
from pages.common.text import plain


def train_classifiers(study: Study, within: Scope) -> None:
    st.caption("Does it matter who coded? Each coder's labels train a classifier to recognise one category.")
    variable, learners = within.variable, experiment.LEARNERS
    name = f"comparison {variable.id} {variable.depth} {within.draw}"
    last = results.last_options(study, name).get("options", experiment.ExperimentOptions())
    first = last.category if last.category in variable.names else variable.category_of_interest.name
    with st.container(horizontal=True):
        category = st.selectbox("Category", variable.names, variable.names.index(first), width=240)
        learner = st.selectbox(
            "Classifier", list(learners), list(learners).index(last.learner), learners.__getitem__, width=240
        )
    options = {
        "variable": variable,
        "draw": within.draw,
        "options": experiment.ExperimentOptions(category, learner),
    }
    if not (
        trained := results.kept(
            results.Computation(study, name, experiment.run, options), "Train the classifiers"
        )
    ):
        return
    st.markdown(plain(conclusion.of_experiment(trained)))
    st.caption(
        plain(
            f"F1 goes from 0 to 1, and is high if a classifier finds most texts of {trained.category} with few "
            f"false alarms. It was measured on {trained.items:,} items, each time on texts that the classifier had "
            f"not learnt from. Only the scores against the experts can be compared between coders. "
            f"{conclusion.left_out_of(trained)}"
        )
    )
    widgets.chart(charts.experiment(trained.scores), "classifier F1", trained.scores)
    with st.expander("All scores"):
        headings = {"gap": "difference from the experts' classifier", "gap_low": "from", "gap_high": "to"}
        parts.table(trained.scores, "classifier scores", headings)
    with st.expander("The words that each classifier relies on"):
        st.caption(f"They come from {trained.terms_learner}. A word marked (−) speaks against the category.")
        widgets.table(experiment.side_by_side(trained.terms), "top terms")
