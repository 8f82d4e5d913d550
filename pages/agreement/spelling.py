"""The offer to merge categories that coders seem to spell differently."""

from collections.abc import Sequence

import streamlit as st

from annotator.analysis.agreement import spelling
from annotator.analysis.agreement.scope import Scope
from annotator.core import codebook_edits
from annotator.core.study import Study
from pages.common.text import plain


def offer_merges(study: Study, within: Scope, coders: Sequence[str]) -> None:
    if study.snapshot.name:
        return
    for rarer, commoner in spelling.mismatches(within, coders):
        if st.button(
            plain(f"Merge “{rarer.name}” into “{commoner.name}”"),
            icon=":material/merge:",
            help="No coding is changed, and the Codebook page can undo the merge.",
        ):
            codebook_edits.merge(study, within.variable, rarer, commoner)
            st.rerun()
