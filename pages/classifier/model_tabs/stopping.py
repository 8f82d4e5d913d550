"""Should I keep coding?"""

import pandas as pd
import streamlit as st

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.evaluation import charts, stopping
from annotator.model.evaluation.stopping import LearningCurve
from pages.classifier.model_tabs import controls
from pages.common import frame, results, widgets
from pages.common.widgets import plain


def draw(study: Study, variable: Variable) -> None:
    run = controls.computation(study, variable, "learning curve", stopping.learning_curve)
    if found := results.kept(run, "Draw the learning curve", at_once=True):
        _advice(found)
        _curves(found.curve)


def _advice(found: LearningCurve) -> None:
    st.markdown(f"**{plain(found.advice)}**")
    st.caption(plain(" ".join([f"This advice rests on {found.labels:,} labels.", *found.caveats])))
    forecast = found.forecast
    if pd.isna(forecast.gain):
        return
    left, right = st.columns(2, gap="large")
    left.metric("Macro-F1 from 100 more labels", f"{forecast.gain:+.3f}")
    left.caption(f"Eight times in ten, the gain is between {forecast.low:+.3f} and {forecast.high:+.3f}.")
    right.metric("Stability", f"{forecast.stability:.3f}")
    right.caption("A stability of 1 means that the second half of the labels changed no prediction.")


def _curves(curve: pd.DataFrame) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Learning curve")
        if curve["macro_f1"].isna().all():
            message = "The curve is scored on the random sample, and none of its items has a label yet."
            frame.first(message, "team", "Draw a random sample")
        else:
            widgets.chart(charts.learning_curve(curve), "learning-curve", curve)
            st.caption(
                f"Each point is the classifier as it was after that many labels, scored on the same "
                f"{curve['items'].iloc[0]:,} random items. The band is the 95% interval."
            )
    with right:
        st.subheader("Stability of the predictions")
        if curve["stability"].isna().all():
            st.info("Stability is measured on unlabelled items, and there are none.")
        else:
            widgets.chart(charts.stability(curve), "stability", curve)
            st.caption(
                "Each point shows how well the predictions for unlabelled items match those made from half as "
                "many labels, as macro-F1."
            )
