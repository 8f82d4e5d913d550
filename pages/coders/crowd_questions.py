"""The Crowd page's test questions."""

import streamlit as st

from annotator.coding.crowd import question_candidates, questions
from annotator.core.study import Study
from pages.common import frame

USUAL = 40


def _make(study: Study, have: int) -> None:
    if not have and question_candidates.agreed(study, 1).empty:
        frame.first(
            "Test questions come from experts' answers, so have an expert code about 40 items first.",
            "code",
            "Start coding",
        )
        return
    st.caption(
        "A test question is an item on which your experts agree. Workers practise on some and are tested on others."
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    alone = st.checkbox(
        "Also use items that a single expert coded",
        value=question_candidates.agreed(study).empty,
    )
    least = 1 if alone else 2
    available = len(question_candidates.candidates(study, least))
    if not available:
        return
    count = row.number_input(
        f"Number of questions (up to {available:,})", 1, available, min(USUAL, available), width=260
    )
    if row.button(
        "Make more test questions" if have else "Make test questions", type="secondary" if have else "primary"
    ):
        with frame.errors():
            question_candidates.make_questions(study, count, least)
            st.rerun()


def draw(study: Study) -> None:
    rows = questions.table(study)
    _make(study, len(rows))
    if rows.empty:
        return
    with st.expander(f"{len(rows):,} test questions"), st.form("questions", border=False):
        st.caption(
            "A question that most workers miss may be unfair. If you remove it, it no longer counts against them. "
            "If you write an explanation, that question is used for practice and workers read it after answering."
        )
        edited = st.data_editor(
            rows.assign(remove=False),
            hide_index=True,
            placeholder="",
            disabled=rows.columns.drop("explanation").tolist(),
            column_config={
                "text": st.column_config.TextColumn(width="medium"),
                "asked": "workers asked",
                "accuracy": st.column_config.NumberColumn("share right", format="%.2f"),
            },
            key=f"questions {hash(tuple(rows.index))}",
        )
        if st.form_submit_button("Save the questions"):
            questions.explain(study, edited["explanation"].fillna("").to_dict())
            questions.remove(study, edited.index[edited["remove"]].tolist())
            st.session_state["questions saved"] = True
            st.rerun()
        if st.session_state.pop("questions saved", False):
            st.success("The questions are saved.")
