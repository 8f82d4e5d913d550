"""Which classifier the study uses, and what it reads."""

from typing import Any

import streamlit as st

from annotator.core import items
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import wording
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from annotator.model.training.sources import has_documents, sources_of
from pages.classifier.model_tabs import controls
from pages.common import frame, widgets


def draw(study: Study) -> None:
    now = study.load(ClassifierSettings)
    classifiers = list(dict.fromkeys([*choice.classifiers(), now.classifier]))
    st.caption(
        "These settings serve every variable. Changing them keeps all codings and renews the predictions."
    )
    with st.form("model"):
        changes = _sources(study, now)
        left, right = st.columns(2)
        changes["classifier"] = left.selectbox(
            "Classifier", classifiers, classifiers.index(now.classifier), choice.title
        )
        changes["strategy"] = right.selectbox(
            "Which items to code next",
            choice.STRATEGIES,
            choice.STRATEGIES.index(now.strategy),
            lambda name: wording.STRATEGIES.get(name, name),
        )
        changes["encoder"] = st.text_input(
            "Encoder: the pretrained language model that turns each text into numbers",
            now.encoder,
            placeholder="Chosen to suit the language and the number of the texts",
            help=f"Type `{WORDS_ALONE}` to use words alone. The manual lists the other encoders, among them a "
            "quicker one for predicting very many texts. Naming that one also turns off the zero-shot model.",
        ).strip()
        if choice.FINE_TUNED in classifiers:
            changes["base_model"] = st.text_input(
                "The model that the fine-tuned classifier starts from",
                now.base_model,
                placeholder="A small English model",
                help="Give the name of an encoder on the Hugging Face hub, or its folder. Without a graphics card, "
                "fine-tuning takes from many minutes to hours.",
            ).strip()
        with st.expander("How the classifiers that count words read a text"):
            changes["options"] = choice.options(
                controls.preprocessing(choice.preprocessing(study), "settings")
            )
        if st.form_submit_button("Save", type="primary"):
            with frame.errors():
                with st.spinner("Loading the language models"):
                    choice.change(study, **changes)
                st.success("Saved. The classifier is learning again.")
    widgets.model_status(study)


def _sources(study: Study, now: ClassifierSettings) -> dict[str, Any]:
    if not (names := items.columns(study)):
        return {}
    read = sources_of(study)
    st.markdown("**What the default classifier may read besides each text**")
    left, right = st.columns(2)
    facts = "Choose facts such as party, account or date. Never choose a column that holds or hints at the labels."
    changes: dict[str, Any] = {
        "context": left.multiselect("Columns that hold the text before or after it", names, read.context),
        "columns": right.multiselect("Columns of other facts", names, read.columns, help=facts),
    }
    if has_documents(study):
        changes["documents"] = st.checkbox("Its document, and its neighbours in that document", now.documents)
    return changes
