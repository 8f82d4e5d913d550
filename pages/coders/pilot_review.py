"""Going through a pilot's disagreements one at a time, and making examples of them."""

import pandas as pd
import streamlit as st

from annotator.coding import pilots
from annotator.coding.browsing import marking, views
from annotator.core import evidence, items
from annotator.core.codebook import Category, Variable
from annotator.core.rounds import Round
from annotator.core.study import Study
from annotator.files.writing import table_bytes
from pages.common import frame, item_text, widgets
from pages.common.text import plain

MOST_KEYS = 9


def _current_item(order: list[int], key: str) -> int:
    """The item is remembered, and not its place, because the list changes while people code."""
    item = st.session_state[key] if st.session_state.get(key) in order else order[0]
    st.session_state[key], place = item, order.index(item)

    def move(steps: int) -> None:
        now = order.index(st.session_state[key]) if st.session_state[key] in order else 0
        st.session_state[key] = order[min(max(now + steps, 0), len(order) - 1)]

    row = st.container(horizontal=True, vertical_alignment="center")
    row.button("Previous", shortcut="Left", disabled=place == 0, on_click=move, args=(-1,))
    row.button("Next", shortcut="Right", disabled=place == len(order) - 1, on_click=move, args=(1,))
    row.caption(f"This is item {place + 1:,} of {len(order):,} to discuss. The most divided come first.")
    return item


def _answers(variable: Variable, answers: pd.DataFrame, text: str) -> None:
    for answer, rows in answers.groupby("answer", sort=False):
        category = variable.find(str(answer)) if variable.categorical else None
        above = "".join(f"{plain(each.name)} › " for each in variable.path(category)[:-1]) if category else ""
        lines = [f"{above}**{plain(answer)}**: {plain(', '.join(rows['coder']))}"]
        if category and category.definition:
            lines.append(f":gray[:small[The codebook says: {plain(' '.join(category.definition.split()))}]]")
        for coder, note, passages in zip(rows["coder"], rows["note"], rows["evidence"], strict=True):
            lines += [f"{plain(coder)} noted: “{plain(note)}”"] * bool(note)
            lines += [f"{plain(coder)} marked: “{plain(p.words)}”" for p in evidence.passages(passages, text)]
        st.markdown("  \n".join(lines))


def _examples(study: Study, variable: Variable, answers: pd.DataFrame, item: int) -> None:
    """Each button belongs to this item, so a key that is pressed early cannot reach the next one."""
    known = pilots.example_of(study, variable, item)

    def set_example(category: Category | None, wanted: bool) -> None:
        if category and frame.visitor().leads:
            with frame.errors():
                (pilots.make_example if wanted else pilots.remove_example)(study, variable, category, item)

    few = len(variable.offered) <= MOST_KEYS
    offered = variable.offered if few else pilots.chosen_categories(variable, answers)[:MOST_KEYS]
    st.markdown("**Add this text to the codebook as an example of:**")
    row = st.container(horizontal=True)
    for number, category in enumerate(offered, 1):
        row.button(
            plain(category.name),
            key=f"example {item} {category.id}",
            shortcut=str(number),
            disabled=category in known,
            on_click=set_example,
            args=(category, True),
        )
    if not few:
        key = f"other example {item} {len(known)}"
        row.selectbox(
            "Another category",
            variable.names,
            None,
            key=key,
            placeholder="Another category",
            label_visibility="collapsed",
            on_change=lambda: set_example(variable.find(st.session_state[key] or ""), True),
        )
    for category in known:
        st.success(f"This text is now an example of {plain(category.name)}.")
        st.button("Undo", key=f"undo {item} {category.id}", on_click=set_example, args=(category, False))
    frame.link("codebook", "Rewrite a definition in the codebook")


def draw(study: Study, pilot: Round, variable: Variable) -> None:
    rows = pilots.to_review(study, pilot, variable)
    if rows.empty:
        st.info(
            "There is nothing to discuss. Items appear here when coders differ, are unsure or leave a note."
        )
        return
    order = rows["item"].unique().tolist()
    item = _current_item(order, f"reviewing {pilot.id} {variable.id}")

    def note_seen(seen: list[int]) -> None:
        if lead := frame.visitor().coder:
            for each in seen:
                pilots.note_reviewed(study, pilot, each, lead)

    note_seen([item])
    answers, (text,) = rows[rows["item"] == item], items.texts(study, [item])
    with st.container(border=True):
        marked = [span for passages in answers["evidence"] for span in evidence.spans(passages)]
        item_text.draw(marking.marked(text, marked), "1.15rem")
        if cells := views.shown_cells(study, item):
            st.caption(plain(cells))
    left, right = st.columns(2, gap="large")
    with left:
        _answers(variable, answers, text)
    if variable.categorical:
        with right:
            _examples(study, variable, answers, item)
    widgets.download(
        "Save all disagreements, to send to your coders",
        "pilot-disagreements.xlsx",
        lambda: table_bytes(pilots.review_table(study, pilot, variable), "xlsx"),
        type="tertiary",
        on_click=lambda: note_seen(order),
    )
    if pilot.open:
        st.caption(
            "If you code this pilot too, do that first. Answers given after this review stay out of agreement."
        )
