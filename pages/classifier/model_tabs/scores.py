"""The cross-fitted scores of the study's model."""

import pandas as pd
import streamlit as st

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import charts, contest, scores, wording
from annotator.model.evaluation.scores import LIKELIEST, Evaluation
from annotator.model.training.settings import ClassifierSettings
from pages.classifier.model_tabs import controls
from pages.common import frame, results, widgets
from pages.common.widgets import plain

OVERALL = ("accuracy", "no_information_rate", "macro_f1", "calibration_error")


def draw(study: Study, variable: Variable) -> None:
    group = None
    if items.columns(study):
        with st.expander("A harder test: on whole laws or accounts that the model has not seen"):
            group = controls.group_column(study, "scores group")
    scored = _grouped(study, variable, group) if group else _live(study, variable)
    if scored is None:
        return
    st.markdown(f"**{plain(scored.verdict)}**")
    st.caption(plain(f"{choice.title(study.load(ClassifierSettings).classifier)}. {scored.caveat}"))
    if not scored.basis.random:
        frame.link("team", "Draw a random sample")
    for column, statistic in zip(st.columns(len(OVERALL)), OVERALL, strict=True):
        row = scored.overall(statistic)
        column.metric(wording.NAMES[statistic], "Undefined" if row["reason"] else f"{row['value']:.3f}")
        interval = "" if pd.isna(row["low"]) else f"{row['low']:.3f} to {row['high']:.3f}  \n"
        column.caption(interval + (row["reason"] or wording.READINGS[statistic]))
    _categories(scored)
    _matrix_and_calibration(scored)


def _live(study: Study, variable: Variable) -> Evaluation | None:
    if not (found := widgets.with_predictions(study, variable)):
        return None
    if found.no_encoder:
        st.warning(plain(found.no_encoder))
    results.follow_classifier(study, variable)
    return scores.headline(study, variable)


def _grouped(study: Study, variable: Variable, group: str) -> Evaluation | None:
    classifier = study.load(ClassifierSettings).classifier
    options = {"classifiers": [classifier], "reading": choice.preprocessing(study), "group": group}
    run = controls.computation(study, variable, "grouped scores", contest.run, **options)
    if not (found := results.kept(run, "Score with these folds")):
        return None
    if found.no_encoder:
        st.warning(plain(found.no_encoder))
    return found.evaluation(classifier)


def _categories(scored: Evaluation) -> None:
    st.subheader("By category")
    rows = scored.by_category
    st.caption("Each category against the rest, with 95% intervals.")
    widgets.table(scored.wide(), "scores-by-category", height="content")
    widgets.chart(charts.categories(rows, scored.variable), "scores", scored.scores, width="content")
    st.caption(
        "  \n".join(
            f"**{wording.NAMES[name]}.** {wording.READINGS[name]}" for name in rows["statistic"].unique()
        )
    )
    undefined = rows[rows["reason"] != ""]
    for (statistic, reason), those in undefined.groupby(["statistic", "reason"], sort=False):
        st.caption(
            plain(f"{wording.NAMES[statistic]} is undefined for {', '.join(those['category'])}. {reason}")
        )


def _matrix_and_calibration(scored: Evaluation) -> None:
    names, multi = scored.variable.names, scored.variable.multi
    left, right = st.columns(2, gap="large") if multi or len(names) <= 8 else (st.container(), st.container())
    with left:
        st.subheader("Confusion matrix")
        st.caption("Items by label and prediction. The darker a cell, the larger its share of the row.")
        cells = scored.confusion()
        if multi:
            cells = cells[cells["category"] == st.selectbox("Category", names, key="confusion category")]
        widgets.chart(charts.confusion(cells), "confusion", cells)
    with right:
        st.subheader("Calibration")
        st.caption("Probabilities can be taken at their word where the intervals cross the diagonal.")
        pooled = "All categories" if multi else "Each item's likeliest category"
        category = st.selectbox(
            "Probability of", [LIKELIEST, *names], format_func=lambda name: name or pooled
        )
        bins = scored.calibration(category)
        widgets.chart(charts.calibration(bins), "calibration", bins)
