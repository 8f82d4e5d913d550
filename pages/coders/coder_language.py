"""The setting for the coders' language."""

import streamlit as st

from annotator.core import language
from annotator.core.study import Study


def draw(study: Study) -> None:
    names, now = language.names(), language.code_for(study)
    chosen = st.selectbox(
        "Language of the coders' screens",
        list(names),
        index=list(names).index(now) if now in names else None,
        format_func=lambda code: names[code] + ("" if code == language.ENGLISH else " (model-translated)"),
        help="It applies to buttons and messages for coders and crowd workers, from their next reload. Your "
        "codebook stays as you wrote it, and a lead's pages stay in English.",
        key=f"coder language {now}",  # A change by another lead makes a new control, and is not undone by this one.
        width=320,
    )
    if chosen and chosen != now:
        language.choose(study, chosen)
        st.rerun()
