"""Which model the study uses."""

import streamlit as st

from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import wording
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from pages.classifier.model_tabs import controls
from pages.common import frame, widgets


def draw(study: Study) -> None:
    now = study.load(ClassifierSettings)
    classifiers = list(dict.fromkeys([*choice.classifiers(), now.classifier]))
    st.caption("One model serves every variable. Changing it keeps all codings and renews the predictions.")
    with st.form("model"):
        left, right = st.columns(2)
        classifier = left.selectbox(
            "Classifier", classifiers, classifiers.index(now.classifier), choice.title
        )
        strategy = right.selectbox(
            "Which items to code next",
            choice.STRATEGIES,
            choice.STRATEGIES.index(now.strategy),
            lambda name: wording.STRATEGIES.get(name, name),
        )
        encoder = st.text_input(
            "Encoder of the default learner",
            now.encoder,
            placeholder="Chosen to suit the texts",
            help=f"`{WORDS_ALONE}` for words alone or, with the `deep` extra, the name or folder of a "
            "sentence-transformers model.",
        )
        st.markdown("**How the papers' classifiers read a text**")
        reading = controls.preprocessing(choice.preprocessing(study), "settings")
        if st.form_submit_button("Save", type="primary"):
            with frame.errors():
                with st.spinner("Loading the encoder"):
                    choice.adopt(study, classifier, reading, strategy, encoder)
                st.success("Saved.")
    widgets.model_status(study)
