"""Where the study stands, and what to do next."""

import pandas as pd
import streamlit as st

from annotator.analysis import overview
from annotator.analysis.agreement import reliability, verdict
from annotator.analysis.agreement.scope import GROUPS
from annotator.charts import label_counts
from annotator.core import codebook, items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.evaluation import scores
from annotator.model.training import predictions
from annotator.model.training.status import status
from annotator.rollcall.store import outcome_variable
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.texts import upload


def _steps(study: Study, variable: Variable | None) -> None:
    steps = {"Next": overview.next_step(study, variable), "Also": overview.agreement_step(study, variable)}
    stages = overview.stages(study, variable)
    if variable and variable == outcome_variable(study) and overview.all_labelled(study, variable):
        advice = "See how well a bill's text predicts its vote."
        steps = {"Next": overview.Step(advice, "rollcall", "Compare classifiers")}
        stages = []
    with st.container(border=True):
        for word, step in steps.items():
            if step:
                row = st.container(horizontal=True, vertical_alignment="center")
                row.markdown(f"**{word}:** {plain(step.advice)}", width="stretch")
                if row.button(step.action, key=word, type="primary" if word == "Next" else "secondary"):
                    frame.go(step.page, step.tab)
        with st.container(horizontal=True, gap="xsmall", key="stages"):
            for stage in stages:
                icon = ":material/check_circle:" if stage.done else ":material/radio_button_unchecked:"
                frame.link(stage.page, stage.title, icon)


def _agreement(study: Study, variable: Variable, double_coded: int) -> None:
    st.subheader("Do the coders agree?")
    if not double_coded:
        st.caption(
            "This appears once two people have coded the same items. The queue sends some to a second coder."
        )
        return
    for column, row in zip(st.columns(3), reliability.headline(study, variable).itertuples(), strict=True):
        reading = (
            plain(row.reason) or f"95% interval {row.low:.2f} to {row.high:.2f}, on {row.items:,} items."
        )
        column.metric(GROUPS[row.coders], "–" if pd.isna(row.value) else f"{row.value:.3f}", help=reading)
    st.write(plain(verdict.judgement(study, variable)))
    st.caption(
        "This is Krippendorff's alpha, where 1 is perfect agreement and 0 is chance. "
        + plain(verdict.basis(study, variable))
    )
    frame.link("reliability", "More on agreement")


def _model(study: Study, variable: Variable, labelled: int) -> None:
    st.subheader("How good is the classifier?")
    widgets.model_status(study)
    if (scored := scores.headline(study, variable)) is None:
        st.caption(
            "It is learning from the labels. Its score appears here by itself."
            if labelled
            else "It learns from every label, and its score appears here after the first few."
        )
        return
    for column, statistic, title in zip(
        st.columns(3), ("accuracy", "macro_f1"), ("Accuracy", "Macro-F1"), strict=False
    ):
        value = scored.overall(statistic)["value"]
        column.metric(title, "–" if pd.isna(value) else f"{value:.2f}")
    st.write(plain(scored.verdict))
    results.follow_classifier(study, variable)
    st.caption(plain(f"Macro-F1 runs from 0 to 1 and weighs rare categories equally. {scored.caveat}"))
    frame.link("model", "More on the classifier")


def _news(study: Study, variable: Variable | None) -> object:
    return study.revision, status(study), variable and predictions.is_current(study, variable)


@lead_page
def show(study: Study) -> None:
    st.title("Overview")
    upload.show_receipts()
    variable = widgets.choose_variable(study, depths=False) if codebook.current(study).categorical else None
    if not study.snapshot.name:
        _steps(study, variable)
    frame.renews_itself()
    frame.when_changed(lambda: _news(study, variable), every=3)
    if variable is None:
        st.metric("Items", f"{items.count(study):,}")
        widgets.model_status(study)
        return

    now = overview.standing(study, variable)
    figures = {
        "Items": f"{now.items:,}",
        "Labelled": f"{now.labelled:,}",
        "Random sample labelled": f"{now.sample_labelled:,} of {now.sampled:,}" if now.sampled else "–",
        "Codings": f"{now.codings:,}",
        "Coders": f"{now.coders:,}",
    }
    with st.container(horizontal=True, horizontal_alignment="distribute", gap="medium"):
        for title, value in figures.items():
            st.metric(title, value, width="content")
    left, right = st.columns(2, border=True)
    with left:
        _agreement(study, variable, now.double_coded)
    with right:
        _model(study, variable, now.labelled)
    if now.labelled:
        st.subheader("Labels so far")
        if now.labelled > now.sample_labelled:
            st.caption(
                "Some of these items were not drawn at random, so the bars are not shares of all your texts. "
                "Findings has those."
            )
        counts = overview.label_counts(study, variable)
        widgets.chart(label_counts.label_counts(counts, variable), "label-counts", counts)
