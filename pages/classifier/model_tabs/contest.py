"""All classifiers on the same folds, and adopting one."""

import streamlit as st

from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import charts, contest
from annotator.model.evaluation.contest import Contest
from annotator.model.training.settings import ClassifierSettings
from pages.classifier.model_tabs import controls
from pages.common import results, widgets
from pages.common.widgets import plain

PAPER, F1 = "Weighted mean", "F1"
HEADINGS = {"behind": "clearly behind", "f1": "F1", "low": "lower 95% limit", "high": "upper 95% limit"}


def draw(study: Study, variable: Variable) -> None:
    last = controls.last_options(study, variable, "contest")
    answer = st.container()
    st.caption(
        "Would another classifier do better? Each learns from the same labels and is scored on the same items."
    )
    classifiers = st.pills(
        "Classifiers",
        choice.classifiers(),
        selection_mode="multi",
        default=last.get("classifiers", choice.CONTESTANTS),
        format_func=choice.title,
        help="The fine-tuned classifier and the LSTMs are neural networks. "
        "Without a graphics card they can take hours.",
        key="contest classifiers",
    )
    group = controls.group_column(study, "contest group", last.get("group"))
    with st.expander("How the classifiers that count words read a text"):
        reading = controls.preprocessing(last.get("reading") or choice.preprocessing(study), "contest")
    entered = [name for name in choice.classifiers() if name in classifiers]
    run = controls.computation(
        study, variable, "contest", contest.run, classifiers=entered, reading=reading, group=group
    )
    if found := results.kept(run, "Run the contest", disabled=not entered):
        answer.markdown(f"**{plain(_standings(study, found))}**")


def _standings(study: Study, found: Contest) -> str:
    """Draw them, and return the verdict."""
    st.subheader("Standings")
    if found.no_encoder:
        st.warning(plain(found.no_encoder))
    weights, category = _criterion(found)
    table = contest.ranking(found, weights, category)
    folds = f" Labels of items with the same {found.group} were hidden too." if found.group else ""
    luck = " The winner's score is a little high, since it was picked for it."
    st.caption(plain(found.basis.description + folds + luck))
    widgets.chart(charts.ranking(table, PAPER if weights else F1), "contest", table)
    shown = table.assign(classifier=table["classifier"].map(choice.title))
    widgets.table(shown.rename(columns=HEADINGS), "standings", height="content")
    _adopt(study, found, table["classifier"].tolist())
    return contest.verdict(table)


def _criterion(found: Contest) -> tuple[list[float] | None, str | None]:
    with st.container(horizontal=True, gap="medium"):
        paper = "The delegation paper ranks by the mean of accuracy, sensitivity and specificity."
        by = st.segmented_control("Rank by", [PAPER, F1], default=PAPER, required=True, help=paper)
        options = list(dict.fromkeys([found.usual_category or "", *found.labelled]))
        category = st.selectbox(
            "Category against the rest", options, format_func=lambda name: name or "Mean of all", width=200
        )
        if by == F1:
            return None, category or None
        measures = ("Accuracy", "Sensitivity", "Specificity")
        weights = [
            st.number_input(f"{name} weight", 0.0, value=1.0, step=0.5, width=125) for name in measures
        ]
    return weights, category or None


def _adopt(study: Study, found: Contest, order: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("Classifier to adopt", order, format_func=choice.title, width=280)
        in_use = chosen == study.load(
            ClassifierSettings
        ).classifier and found.reading == choice.preprocessing(study)
        label = "Adopt the winner" if chosen == order[0] else "Adopt it"
        if st.button(label, disabled=in_use):
            choice.adopt(study, chosen, found.reading)
            st.rerun()
    if in_use:
        st.success(f"The study's classifier is: {choice.title(chosen)}.")
    else:
        st.caption("An adopted classifier makes the predictions for every variable.")
