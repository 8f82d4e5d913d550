"""What several tabs of the Classifier page draw."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.choice import Preprocessing
from annotator.model.evaluation.scored_items import evaluation_fingerprint
from pages.common import results

R = TypeVar("R")
LANGUAGES = {"auto": "Recognise from the texts", "none": "None: no stop words, no stems"}


def group_column(study: Study, key: str, chosen: str | None = None) -> str | None:
    options = ["", *items.columns(study)]
    if len(options) == 1:
        return None
    return (
        st.selectbox(
            "Test on unseen groups",
            options,
            position(options, chosen),
            format_func=lambda name: (
                f"Hide the labels of items with the same {name}" if name else "No groups"
            ),
            help="Grouping by law, say, shows how the classifier does on laws that it has not seen.",
            key=key,
            width=420,
        )
        or None
    )


def preprocessing(now: Preprocessing, key: str) -> Preprocessing:
    with st.container(horizontal=True, gap="medium"):
        language = st.selectbox(
            "Language",
            choice.LANGUAGES,
            choice.LANGUAGES.index(now.language),
            format_func=lambda name: LANGUAGES.get(name, name.title()),
            key=f"{key} language",
        )
        ngrams = st.number_input(
            "Longest phrase, in words", 1, max(3, now.ngrams), now.ngrams, key=f"{key} n"
        )
        least = st.number_input("Fewest items with a term", 1, value=now.min_documents, key=f"{key} least")
        most = st.number_input("Most terms", 1, value=now.max_terms, step=1000, key=f"{key} most")
    with st.container(horizontal=True, gap="medium"):
        kept = "Modals and negations, such as may, shall and not, are always kept."
        stop_words = st.checkbox("Drop stop words", now.stop_words, help=kept, key=f"{key} stop")
        stem = st.checkbox("Stem words", now.stem, key=f"{key} stem")
        tfidf = st.checkbox("TF-IDF in place of counts", now.tfidf, key=f"{key} tfidf")
    return Preprocessing(language, stop_words, stem, ngrams, tfidf, least, most)


def last_options(study: Study, variable: Variable, name: str) -> dict[str, Any]:
    return results.last_options(study, f"{name} {variable.id}")


def computation(
    study: Study, variable: Variable, name: str, function: Callable[..., R], **options: Any
) -> results.Computation[R]:
    """A result about one variable's classifier, which holds until its labels, texts or sample change."""
    rests_on = evaluation_fingerprint(study, variable)
    return results.Computation(
        study, f"{name} {variable.id}", function, {"variable": variable, **options}, rests_on
    )


def position(options: Sequence[Any], chosen: Any) -> int:
    return options.index(chosen) if chosen in options else 0
