"""The words that drove one item's prediction."""

import streamlit as st

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.evaluation import explanation, scores
from annotator.model.evaluation import explanation_charts as charts
from annotator.model.evaluation.explanation import WordEffects
from annotator.model.training import predictions
from pages.classifier.model_tabs import controls
from pages.common import results, widgets
from pages.common.widgets import plain


def draw(study: Study, variable: Variable) -> None:
    top = st.container()
    picked = _mistakes(study, variable)
    newly_picked = picked and picked != st.session_state.get("explained mistake")
    st.session_state["explained mistake"] = picked
    st.session_state.setdefault(
        "explained id", controls.last_options(study, variable, "drivers").get("id", "")
    )
    if newly_picked:
        st.session_state["explained id"] = picked
    with top:
        id = st.text_input("Item id", width=320, key="explained id").strip()
        rests_on = predictions.inputs_fingerprint(study, variable)
        options = {"variable": variable, "id": id}
        run = results.Computation(study, f"drivers {variable.id}", explanation.drivers, options, rests_on)
        if found := results.kept(run, "Explain", at_once=bool(id)):
            _drivers(found)


def _mistakes(study: Study, variable: Variable) -> str | None:
    """The id of the row that the lead has selected."""
    if (scored := scores.headline(study, variable)) is None or (rows := scores.mistakes(study, scored)).empty:
        return None
    st.subheader("The classifier's most confident mistakes")
    st.caption("Select a row to explain it. Some of these may be slips in the coding, not in the classifier.")
    wide = {"text": st.column_config.TextColumn(width=330), "id": {"width": 110}}
    table = widgets.table(
        rows, "mistakes", on_select="rerun", selection_mode="single-row", column_config=wide
    )
    return next(iter(rows["id"].iloc[table.selection.rows]), None)


def _drivers(found: WordEffects) -> None:
    st.subheader(plain(f"Item {found.id}"), anchor=False)
    likeliest = found.probabilities.sort_values(ascending=False, kind="stable")
    category = st.selectbox(
        "The classifier's probability of",
        list(found.words),
        format_func=lambda name: f"{name}: {likeliest[name]:.0%}",
        key=f"explained category {found.id}",
        width=320,
    )
    st.html(charts.highlighted(found.text, found.words[category]))
    unseen = " The classifier shown is the one that did not see this item's label." if found.labelled else ""
    st.caption(f"Blue words push towards the category and orange ones away from it.{unseen}")
    if len(rows := found.strongest(category)):
        widgets.chart(charts.terms(rows, "fall in log odds when it is left out"), "drivers", rows)
    else:
        st.info("No single word of this text changes the prediction.")
