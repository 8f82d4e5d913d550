"""Adding items to the random sample, and taking a draw back."""

import streamlit as st

from annotator.analysis.findings import planning
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.planning import DrawPlan
from annotator.common.plurals import counted
from annotator.core import sample
from annotator.core.study import Study
from pages.common import widgets
from pages.common.widgets import plain

FEWEST_TO_TAKE_BACK = 10  # Fewer are the cards that coders hold.


def last_draw(study: Study) -> None:
    """Confirms a draw, for as long as it can be taken back."""
    left, drawn = len(sample.uncoded_end(study)), len(study.load(sample.LastDraw).items)
    if study.snapshot.name or not left or left < min(drawn, FEWEST_TO_TAKE_BACK):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        rest = "Coders get them next." if left == drawn else f"Coders have not yet reached {left:,} of them."
        st.success(f"The last draw added {counted(drawn, 'item')} to the random sample. {rest}")
        if st.button(f"Take back {counted(left, 'item')}"):
            sample.take_back(study)
            st.rerun()


def first_sample(study: Study, known: VariableEvidence) -> None:
    """Offers a first sample, the rest of one, or a draw from the items that no draw has reached."""
    if study.snapshot.name or not (size := planning.catch_up_size(known)):
        return
    if planning.has_unreached(known):
        label = f"Draw {counted(size, 'item')} from those"
    else:
        label = f"Draw {counted(size, 'more item' if known.evidence.sampled.any() else 'item')} at random"
    urgent = planning.has_unreached(known) or not known.evidence.sampled.any()
    why = f"This brings the random sample to {planning.FIRST_SAMPLE} items, a good first size. " * (
        not urgent
    )
    why += "A draw can take in items that are coded already, and those need no more work."
    if st.button(label, type="primary" if urgent else "secondary", help=why):
        planning.catch_up(study, known)
        st.rerun()


def offer(study: Study, planned: DrawPlan) -> None:
    st.markdown(f"**{plain(planned.sentence)}**")
    if planned.goal and planned.more:
        st.caption("This forecast assumes today's classifier. A better one will need fewer items.")
    if (
        planned.more
        and not study.snapshot.name
        and st.button(f"Draw and queue {counted(planned.more, 'item')}")
    ):
        planning.draw(study, planned)
        st.rerun()
    if len(planned.names) > 1:
        heads = {"sampled": "in the sample", "more": "to draw", "to_code": "left to code in all"}
        widgets.table(planned.rows, "plan", column_config=heads)
