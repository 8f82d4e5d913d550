"""The Crowd page's test questions."""

import streamlit as st

from annotator.coding.crowd import question_candidates, questions
from annotator.core.study import Study
from pages.common import frame

USUAL = 40


def _make(study: Study, have: int) -> None:
    experts = question_candidates.most_experts_agreeing(study)
    if not (have or experts):
        advice = "Test questions come from experts' answers, so have an expert code about 40 items first."
        frame.first(advice, "code", "Start coding")
        return
    st.caption(
        "A test question is an item on which your experts agree. Workers practise on some and are tested on others."
    )
    with st.form(f"make questions {have}", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        count = row.number_input("Number of questions", 1, 10_000, USUAL, width=200)
        label = "Make more test questions" if have else "Make test questions"
        making = row.form_submit_button(label, type="secondary" if have else "primary")
        alone = st.checkbox("Also use items that a single expert coded", value=experts < 2)
    with st.container(), frame.errors():
        if making:
            made = question_candidates.make_questions(study, count, 1 if alone else 2)
            st.session_state["too few questions"] = made < count
            st.rerun()
        if st.session_state.pop("too few questions", False):
            st.info("Every suitable item is now a question. For more, have experts code more items.")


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
