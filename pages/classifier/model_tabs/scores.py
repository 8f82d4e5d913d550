"""The cross-fitted scores of the study's classifier."""

import pandas as pd
import streamlit as st

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.model import choice
from annotator.model.evaluation import charts, contest, scores, wording
from annotator.model.evaluation.scores import LIKELIEST, Evaluation
from annotator.model.training import predictions
from annotator.model.training.settings import ClassifierSettings
from annotator.model.training.status import status
from pages.classifier.model_tabs import controls
from pages.common import frame, results, widgets
from pages.common.widgets import plain

OVERALL = ("accuracy", "no_information_rate", "macro_f1", "calibration_error")


def draw(study: Study, variable: Variable) -> None:
    top, harder = st.container(), st.container()
    group = None
    if items.columns(study) and variable.full is variable:
        with harder.expander(
            "A harder test: on whole documents or accounts that the classifier has not seen"
        ):
            group = controls.group_column(study, "scores group")
    with top:
        if (scored := _grouped(study, variable, group) if group else _live(study, variable)) is None:
            return
        _headline(study, scored, group)
    if (section := st.expander("Scores for each category", on_change="rerun")).open:
        with section:
            _categories(scored)
    if (section := st.expander("Which categories it confuses", on_change="rerun")).open:
        with section:
            _confusion(scored)
    if (section := st.expander("Whether its probabilities can be trusted", on_change="rerun")).open:
        with section:
            _calibration(scored)


def _headline(study: Study, scored: Evaluation, group: str | None) -> None:
    found = predictions.latest(study, scored.variable)
    in_use = f"The classifier in use is: {choice.title(study.load(ClassifierSettings).classifier)}."
    sentences = [
        wording.STANDING_IN if found and found.stand_in and not group else in_use,
        *(scores.evidence(study, found) if found else ()),
        scored.caveat,
        *[f"It saw no label of any item with the same {group}."] * bool(group),
    ]
    st.markdown(f"**{plain(scored.verdict)}**")
    st.caption(plain(" ".join(sentences)))
    if not scored.basis.random:
        frame.link("team", "Draw a random sample")
    for column, statistic in zip(st.columns(len(OVERALL)), OVERALL, strict=True):
        row = scored.overall(statistic)
        column.metric(wording.NAMES[statistic], "Undefined" if row["reason"] else f"{row['value']:.3f}")
        interval = "" if pd.isna(row["low"]) else f"{row['low']:.3f} to {row['high']:.3f}  \n"
        column.caption(interval + (row["reason"] or wording.READINGS[statistic]))
    st.caption(wording.CLOSE_CALLS)


def _live(study: Study, variable: Variable) -> Evaluation | None:
    if not (found := widgets.with_predictions(study, variable)):
        return None
    if found.no_encoder:
        st.warning(plain(found.no_encoder))
    results.follow_classifier(study, variable)
    if found.stand_in:
        frame.lead_fragment(lambda: _tuning(study), every=2)
    return scores.headline(study, variable)


def _tuning(study: Study) -> None:
    if (now := status(study)).failure:
        st.error(plain(f"The classifier could not be fine-tuned. {now.failure}"))
    elif now.tuned is None:
        st.caption("Fine-tuning starts once the coding pauses.")
    else:
        st.progress(now.tuned, "The classifier is being fine-tuned. New labels will start it again.")


def _grouped(study: Study, variable: Variable, group: str) -> Evaluation | None:
    classifier = study.load(ClassifierSettings).classifier
    options = {"classifiers": [classifier], "reading": choice.preprocessing(study), "group": group}
    run = controls.computation(study, variable, "grouped scores", contest.run, **options)
    if not (found := results.kept(run, "Score on unseen groups")):
        return None
    if found.no_encoder:
        st.warning(plain(found.no_encoder))
    return found.evaluation(classifier)


def _categories(scored: Evaluation) -> None:
    rows = scored.by_category
    st.caption("Each category is scored against all the others. The brackets hold 95% intervals.")
    widgets.table(
        scored.wide(), "scores-by-category", height=600 if scored.has_many_categories else "content"
    )
    if not scored.has_many_categories:
        widgets.chart(charts.categories(rows, scored.variable), "scores", scored.scores, width="content")
    st.caption(
        "  \n".join(
            f"**{wording.NAMES[name]}.** {wording.READINGS[name]}" for name in rows["statistic"].unique()
        )
    )
    undefined = rows[rows["reason"] != ""]
    for (statistic, reason), those in undefined.groupby(["statistic", "reason"], sort=False):
        st.caption(
            plain(
                f"{wording.NAMES[statistic]} is undefined for {listed(those['category'].tolist(), 8)}. {reason}"
            )
        )


def _confusion(scored: Evaluation) -> None:
    if scored.has_many_categories and not scored.variable.multi:
        st.caption("These are the commonest mistakes. The share is that of all items with the label.")
        widgets.table(scored.commonest_confusions(), "confusion")
        return
    st.caption(
        "Each row holds the items that people gave one label, and each column the items with one prediction. "
        "The darker a cell, the larger its share of the row."
    )
    cells = scored.confusion()
    if scored.variable.multi:
        cells = cells[cells["category"] == st.selectbox("Category", scored.variable.names, width=320)]
    widgets.chart(charts.confusion(cells), "confusion", cells, width="content")


def _calibration(scored: Evaluation) -> None:
    st.caption(
        "Of the items that get a probability of 80%, about 80% should have that label. "
        "This holds wherever an interval crosses the dashed line."
    )
    pooled = "All categories" if scored.variable.multi else "Each item's likeliest category"
    options = [LIKELIEST, *scored.variable.names]
    category = st.selectbox("Probability of", options, format_func=lambda name: name or pooled, width=320)
    bins = scored.calibration(category)
    widgets.chart(charts.calibration(bins), "calibration", bins, width="content")
