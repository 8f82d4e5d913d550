"""The words of each category, a classifier's top terms, and XGBoost's rounds and trees."""

import pandas as pd
import streamlit as st

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import explanation, wording
from annotator.model.evaluation import explanation_charts as charts
from annotator.model.evaluation.explanation import EXPLAINED, TopTerms
from annotator.model.training.settings import ClassifierSettings
from pages.classifier.model_tabs import controls
from pages.common import results, widgets
from pages.common.widgets import plain

SHOWN = 20
MOST_PANELS = 24


def draw(study: Study, variable: Variable) -> None:
    _top_terms(study, variable)
    st.subheader("Commonest words by category")
    counts = explanation.word_counts(study, variable)
    if counts.empty:
        st.info("The labelled items have no words to count.")
        return
    if counts["category"].nunique() > MOST_PANELS:
        counts = counts[
            counts["category"] == st.selectbox("Category", counts["category"].unique(), width=320)
        ]
    st.caption(
        "These are counts over all labelled items. Words with one stem count together, under the commonest of them."
    )
    widgets.chart(charts.word_counts(counts, variable), "word-counts", counts, width="content")


def _top_terms(study: Study, variable: Variable) -> None:
    st.subheader("Top terms")
    last = controls.last_options(study, variable, "terms")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        category = st.selectbox(
            "Category against the rest",
            variable.names,
            controls.position(variable.names, last.get("category")),
            key="terms category",
            width=260,
        )
        classifier = st.selectbox(
            "Classifier",
            EXPLAINED,
            controls.position(EXPLAINED, last.get("classifier", study.load(ClassifierSettings).classifier)),
            format_func=choice.title,
            help="XGBoost also shows its error by round and its trees; the Bayesian models add intervals.",
            key="terms classifier",
            width=260,
        )
    options = {"category": category, "classifier": classifier, "reading": choice.preprocessing(study)}
    run = controls.computation(study, variable, "terms", explanation.top_terms, **options)
    if found := results.kept(run, "Find the top terms"):
        _terms(found)


def _terms(found: TopTerms) -> None:
    terms = found.terms
    st.markdown(f"**{plain(f'{choice.title(found.classifier)}: {found.category} against the rest')}**")
    if terms.table.empty:
        st.info("This classifier found no term worth using. Code more items, or try another classifier.")
        return
    st.caption(f"{wording.MEASURES[terms.measure]} Fitted to all {found.labels:,} labels.")
    widgets.chart(charts.terms(terms.table.head(SHOWN), terms.measure), "top-terms", terms.table)
    if convergence := found.convergence:
        (st.caption if convergence[0] else st.warning)(convergence[1])
        with st.expander("Every term, with its interval and R-hat"):
            widgets.table(terms.table, "posterior")
    if terms.rounds is not None and len(terms.rounds):
        st.subheader("Error by round")
        st.caption(
            "Each point is the mean of five folds. A widening gap shows overfitting. "
            "The dashed line marks the round with the "
            "lowest held-out log loss, where the classifier stops."
        )
        widgets.chart(charts.rounds(terms.rounds), "rounds", terms.rounds)
    if terms.trees is not None:
        _tree(terms.trees)


def _tree(trees: pd.DataFrame) -> None:
    st.subheader("One tree")
    st.caption("Read from the left. The leaf that a text reaches is added to the log odds of the category.")
    count = int(trees["tree"].max())
    nodes = trees[trees["tree"] == st.number_input(f"Tree, of {count}", 1, count, width=160)]
    widgets.chart(charts.tree(nodes), "tree", nodes)
