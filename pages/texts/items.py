"""Search and filter the items, read one's history, and queue or exclude a selection."""

import pandas as pd
import streamlit as st

from annotator.coding.browsing import filters, views
from annotator.coding.browsing.filters import STATUSES, Filters
from annotator.coding.queue import plan_setup
from annotator.common.plurals import counted
from annotator.core import codebook, coders, items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training.similar import similar
from pages.common import clock, frame, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

PAGE = 100


def _filters(study: Study, variable: Variable | None) -> Filters:
    query = st.text_input(
        "Search the texts, or type an id",
        placeholder='flood "state of emergency" -retweet',
        help="Every word must occur. Quotes keep a phrase together, a minus rules out, and ^ means at the start.",
    )
    first, second, third, fourth, fifth = st.columns(5)
    status = first.selectbox("Show", STATUSES, format_func=STATUSES.__getitem__)
    names = variable.names if variable else []
    label = second.selectbox("Label", names, None, placeholder="any")
    prediction = third.selectbox("Model's prediction", names, None, placeholder="any")
    coder = fourth.selectbox(
        "Coded by", [coder.name for coder in coders.every(study)], None, placeholder="any"
    )
    column = fifth.selectbox("Column", items.columns(study), None, placeholder="any")
    values = (
        st.multiselect(plain(column), filters.common_values(study, column), accept_new_options=True)
        if column
        else []
    )
    return Filters(query, status, column or "", tuple(values), label or "", coder or "", prediction or "")


def _like(study: Study) -> list[int] | None:
    if (item := st.session_state.get("like")) is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"Most like: {items.texts(study, [item])[0][:140]}"), width="stretch")
        st.button("Show all items", on_click=st.session_state.pop, args=("like",))
    if (found := similar(study, item)) is None:
        st.info("The model is still reading the texts. Similar items appear here when it is ready.")
        frame.lead_fragment(lambda: None if similar(study, item, 0) is None else st.rerun(), every=1)
    return found or []


def _done(message: str) -> None:
    """The forms start afresh, so that no choice carries over to the next batch."""
    st.session_state["items message"] = message
    st.session_state["batches"] = st.session_state.get("batches", 0) + 1
    st.rerun()


def _actions(study: Study, chosen: pd.Index, what: str, excluded: bool) -> None:
    if excluded:
        if st.button(f"Take {what} back into the study"):
            items.include(study, chosen.tolist())
            _done(f"Back in the study: {counted(len(chosen), 'item')}.")
        return
    batch = st.session_state.get("batches", 0)
    sending = st.popover(f"Send {what} to coders", icon=":material/send:", key=f"sending {batch}")
    with sending, st.form(f"send {batch}", border=False):
        people = {coder.name: coder for coder in coders.reachable(study)}
        names = st.multiselect("To", people, placeholder="whoever codes next")
        most = st.number_input("At most", 1, len(chosen), min(len(chosen), 200))
        st.caption("Picked items teach the model, but stay out of the figures that describe the corpus.")
        if st.form_submit_button("Send", type="primary"):
            _done(plan_setup.send(study, chosen[:most].tolist(), [people[name] for name in names]))
    with st.popover(f"Exclude {what}", icon=":material/block:"), st.form(f"exclude {batch}", border=False):
        reason = st.text_input("Reason", placeholder="retweets")
        st.caption(
            "They leave the queue, the labels and the findings. Show the excluded items to take them back."
        )
        if st.form_submit_button("Exclude", type="primary"):
            items.exclude(study, chosen.tolist(), reason)
            _done(f"Excluded: {counted(len(chosen), 'item')}.")


def _item(study: Study, row: pd.Series) -> None:
    st.subheader(plain(f"Item {row['id']}"))
    st.container(border=True).text(row["text"])
    st.button(
        "More like this",
        icon=":material/join_inner:",
        on_click=st.session_state.update,
        kwargs={"like": row.name},
    )
    if len(history := views.history(study, row.name)):
        history = history.assign(time=history["time"].map(clock.shown))
        widgets.table(
            history, "item-history", column_config={"seconds": st.column_config.NumberColumn(format="%.1f")}
        )
    else:
        st.caption("Nobody has coded this item yet.")


@lead_page
def show(study: Study) -> None:
    st.title("Items")
    if not items.count(study):
        frame.first("The study has no items yet.", "imports", "Import items")
        return
    if message := st.session_state.pop("items message", None):
        st.success(plain(message))
    variable = widgets.choose_variable(study) if codebook.current(study).asked else None
    chosen = _filters(study, variable)
    if (like := _like(study)) == []:
        return
    found = filters.matches(study, variable, chosen, like)
    if found.empty:
        st.info("No item matches. Loosen the search or the filters.")
        return
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = -(-len(found) // PAGE)
        number = (
            st.number_input("Page", 1, pages, label_visibility="collapsed", width=130) if pages > 1 else 1
        )
        st.caption(
            f"Page {number:,} of {pages:,}. Tick one item for its history, or several to act on those alone."
        )
    rows = views.listed(study, variable, found[(number - 1) * PAGE : number * PAGE])
    with table:
        st.markdown(f"**{counted(len(found), 'item')}**")
        # The key ties the ticks to these very rows, so that they never pass to others.
        event = widgets.table(
            rows,
            f"items-page-{number}",
            on_select="rerun",
            key=f"items {hash(tuple(rows.index))}",
            column_config=dict.fromkeys(items.columns(study), {}) | {"text": {"width": 420}},
        )
    ticked = rows.index[event.selection.rows]
    with st.container(horizontal=True):
        what = f"{len(ticked):,} ticked" if len(ticked) else f"all {len(found):,}"
        _actions(study, ticked if len(ticked) else found, what, chosen.status == "excluded")
    if len(ticked) == 1 or len(found) == 1:
        _item(study, rows.loc[(ticked if len(ticked) else found)[0]])
