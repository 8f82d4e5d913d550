"""Search and filter the items, read one's history, and queue or exclude a selection."""

import pandas as pd
import streamlit as st

from annotator.coding.browsing import filters, marking, views
from annotator.coding.browsing.filters import STATUSES, Filters
from annotator.coding.queue import batches
from annotator.common.plurals import counted
from annotator.core import codebook, coders, items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training.similar import similar
from pages.common import clock, frame, item_text, roles, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

PAGE = {"Texts": 20, "Table": 100}
DRAWS = {
    "random": "drawn at random",
    "active": "picked by the classifier",
    "test": "test question",
    "picked": "sent by a lead",
    "imported": "imported",
}
HISTORY = {
    "role": roles.COLUMN,
    "draw": st.column_config.SelectboxColumn(
        "how it went out", options=DRAWS, format_func=lambda draw: DRAWS[str(draw)]
    ),
    "blind": st.column_config.CheckboxColumn(
        help="Whether the coder had seen no other answer and no prediction"
    ),
    "codebook": "codebook version",
    "seconds": st.column_config.NumberColumn(format="%.1f"),
}


def _filters(study: Study, variable: Variable | None) -> Filters:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    query = row.text_input(
        "Search the texts, or type an id",
        placeholder='flood "state of emergency" -retweet',
        help="Every word must occur. Put a phrase in quotes. Put - before a word that must not occur, and ^ "
        "before a word that must open the text.",
    )
    status = row.selectbox("Show", STATUSES, format_func=STATUSES.__getitem__, width=220)
    names = variable.names if variable else []
    row = st.container(horizontal=True)
    label = row.selectbox("Label", names, None, placeholder="any")
    prediction = row.selectbox("Classifier's prediction", names, None, placeholder="any")
    coder = row.selectbox(
        "Coded by", [coder.name for coder in coders.every(study)], None, placeholder="anyone"
    )
    column = row.selectbox("Filter by a column", items.columns(study), None, placeholder="none")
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
        st.caption(
            plain(f"These items are most like: {items.texts(study, [item])[0][:140]}"), width="stretch"
        )
        st.button("Show all items", on_click=st.session_state.pop, args=("like",))
    if (found := similar(study, item)) is None:
        st.info("The classifier is still reading the texts. Similar items appear here when it is ready.")
        frame.lead_fragment(lambda: None if similar(study, item, 0) is None else st.rerun(), every=1)
    return found or []


def _done(message: str) -> None:
    """The forms start afresh, so that no choice carries over to the next batch."""
    st.session_state["items message"] = message
    st.session_state["batches"] = st.session_state.get("batches", 0) + 1
    st.rerun()


def _send(study: Study, chosen: pd.Index) -> None:
    people = [coder.name for coder in coders.reachable(study)]
    most = st.number_input("At most so many items", 1, len(chosen), min(len(chosen), 200))
    documents = batches.documents_of(study, chosen)
    whole = bool(documents) and st.checkbox(
        f"Send {counted(len(documents), 'whole document')} instead, in reading order"
    )
    st.caption(
        "Items that you choose teach the classifier. They do not bias the random sample or your findings."
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    names = row.multiselect("To", people, placeholder="Whoever codes next", width=280)
    if row.form_submit_button("Send", type="primary"):
        with frame.errors():
            to = coders.recipients(study, names)
            _done(
                batches.send_documents(study, documents, to)
                if whole
                else batches.send(study, chosen[:most].tolist(), to)
            )


def _actions(study: Study, chosen: pd.Index, what: str, excluded: bool) -> None:
    if excluded:
        if st.button(f"Take {what} back into the study"):
            items.include(study, chosen.tolist())
            _done(f"Took {counted(len(chosen), 'item')} back into the study.")
        return
    batch = st.session_state.get("batches", 0)
    sending = st.popover(f"Send {what} to coders", icon=":material/send:", key=f"sending {batch}")
    with sending, st.form(f"send {batch}", border=False):
        _send(study, chosen)
    excluding = st.popover(f"Exclude {what}", icon=":material/block:", key=f"excluding {batch}")
    with excluding, st.form(f"exclude {batch}", border=False):
        reason = st.text_input("Reason", placeholder="retweets")
        st.caption(
            "Excluded items are not coded and count in no figure. To take them back, choose Excluded under Show."
        )
        if st.form_submit_button("Exclude", type="primary"):
            items.exclude(study, chosen.tolist(), reason)
            _done(f"Excluded {counted(len(chosen), 'item')}.")


def _details(study: Study, item: int) -> None:
    st.button(
        "Find items like this one",
        key=f"like {item}",
        on_click=st.session_state.update,
        kwargs={"like": item},
    )
    if len(history := views.history(study, item)):
        history = history.assign(time=history["time"].map(clock.shown))
        widgets.table(history, f"item-{item}-history", column_config=HISTORY)
    else:
        st.caption("Nobody has coded this item yet.")


def _texts(study: Study, rows: pd.DataFrame, query: str, key: str) -> pd.Index:
    """Draw each item whole, and return the ticked ones."""
    ticked = []
    for item, row in zip(rows.index.tolist(), (row for _, row in rows.iterrows()), strict=True):
        with st.container(border=True, gap="xsmall"):
            item_text.draw(marking.with_matches(row["text"], query) or "<i>This item has no text.</i>")
            line = st.container(horizontal=True, vertical_alignment="center")
            summary = f":gray[:small[{plain(views.summary(study, row))}]]"
            ticked.append(line.checkbox(summary, key=f"{key} {item}", width="stretch"))
            if line.toggle(":small[Details]", len(rows) == 1, key=f"{key} details {item}"):
                _details(study, item)
    return rows.index[ticked]


def _table(study: Study, rows: pd.DataFrame, key: str) -> pd.Index:
    st.caption("Tick rows to send or exclude only those items.")
    columns = {name: st.column_config.Column(name) for name in items.columns(study)}
    columns["text"] = st.column_config.Column(width=420)
    event = widgets.table(rows, "items-on-this-page", on_select="rerun", key=key, column_config=columns)
    return rows.index[event.selection.rows]


@lead_page
def show(study: Study) -> None:
    st.title("Items")
    if not items.count(study):
        frame.first("The study has no items yet.", "imports", "Import items")
        return
    if message := st.session_state.pop("items message", None):
        st.success(plain(message))
    variable = widgets.choose_variable(study) if codebook.current(study).categorical else None
    chosen = _filters(study, variable)
    if (like := _like(study)) == []:
        return
    found = filters.matches(study, variable, chosen, like)
    if found.empty:
        st.info("No item matches. Try fewer words or fewer filters.")
        return
    bar = st.container(horizontal=True, vertical_alignment="center")
    bar.markdown(f"**{counted(len(found), 'item')}**", width="stretch")
    actions = bar.container(horizontal=True, width="content")
    view = bar.segmented_control(
        "View", list(PAGE), default="Texts", required=True, label_visibility="collapsed", key="items view"
    )
    listing, size = st.container(gap="xsmall"), PAGE[view]
    pages = -(-len(found) // size)
    number = st.pagination(pages, key=f"page {chosen} {view} {like is None}") if pages > 1 else 1
    rows = views.listed(study, variable, found[(number - 1) * size : number * size])
    # The key ties the ticks to these very rows, so that they never pass to others or to the next batch.
    key = f"items {hash(tuple(rows.index))} {st.session_state.get('batches', 0)}"
    with listing:
        ticked = _texts(study, rows, chosen.query, key) if view == "Texts" else _table(study, rows, key)
    with actions:
        what = f"{len(ticked):,} ticked" if len(ticked) else f"all {len(found):,}"
        _actions(study, ticked if len(ticked) else found, what, chosen.status == "excluded")
