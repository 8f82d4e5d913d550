"""Packets on the Team page: making one, adding its answers, and recalling it."""

import time

import streamlit as st

from annotator.coding.packets import html_file, packets, returns
from annotator.coding.packets.packets import Packet
from annotator.common.plurals import counted
from annotator.core import coders
from annotator.core.study import Study
from pages.common import frame
from pages.common.text import plain
from pages.common.widgets import download

ROLES = {"expert": "Expert", "crowd": "Non-expert"}
DOUBLE_CLICK_SECONDS = 3


def draw(study: Study) -> None:
    st.write(
        "A packet lets someone code without a server. You e-mail them one file, they code in their browser, "
        "and they send you a small file of answers."
    )
    making, returning = st.columns(2, gap="large")
    with making, frame.errors():
        _make(study)
    with returning:
        _add_answers(study)
    _listing(study)


def _make(study: Study) -> None:
    st.markdown("**1. Make a packet**")
    team = [coder.name for coder in coders.team(study) if not coder.set_aside]
    name = st.selectbox(
        "Who is it for?",
        team,
        index=None,
        accept_new_options=True,
        key="packet coder",
        placeholder="Choose a coder, or type a new name",
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    is_new = name and not coders.named(study, name.strip())
    role = row.selectbox("Their role", list(ROLES), format_func=ROLES.__getitem__) if is_new else None
    size = row.number_input("Number of items", 1, packets.LARGEST, 50)
    last = st.session_state.get("last packet", {})
    clicked = row.button("Make the packet", type="primary", disabled=not name)
    repeated = last.get("name") == name and time.time() - last.get("at", 0) < DOUBLE_CLICK_SECONDS
    if clicked and name and not repeated:
        last = {"name": name, "asked": size, "token": packets.make(study, name, size, role).token}
        st.session_state["last packet"] = last | {"at": time.time()}
    for packet in packets.every(study):
        if packet.token == last.get("token") and not packet.recalled:
            held = len(packet.places)
            fewer = " No more were waiting for them." if held < last["asked"] else ""
            if more := packets.still_waiting(study, packet.coder):
                fewer = f" Another {more:,} could go to them, in a further packet."
            st.success(
                f"Packet {packet.number} reserves {counted(held, 'item')} for {plain(packet.coder.name)}.{fewer} "
                "Download it and send it to them."
            )
            _download(study, packet, "Download the packet", "download new packet")


def _download(study: Study, packet: Packet, label: str, key: str) -> None:
    download(label, html_file.name(packet), lambda: html_file.content(study, packet), key=key)


def _add_answers(study: Study) -> None:
    st.markdown("**2. Add the answers that come back**")
    files = st.file_uploader("Files of answers", accept_multiple_files=True, key="packet answers")
    receipts = st.session_state.setdefault("packet receipts", {})
    for file in files:
        with frame.errors():
            if file.file_id not in receipts:
                receipts[file.file_id] = returns.store(study, file.name, file.getvalue())
            receipt = receipts[file.file_id]
            (st.warning if receipt.refused else st.success)(plain(receipt.summary))


def _listing(study: Study) -> None:
    made = {packet.number: packet for packet in packets.every(study)}
    if not made:
        return
    listing = st.container()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    number = row.selectbox(
        "Packet to recall or download again",
        list(made),
        index=None,
        format_func=lambda number: f"{number}: {made[number].coder.name}",
        placeholder="Choose a packet",
        width=320,
    )
    if number is not None:
        with row:
            _download(study, made[number], "Download again", "download old packet")
        if row.button(
            "Recall", help="Its unanswered items go to other coders. Answers that come late still count."
        ):
            freed = packets.recall(study, made[number])
            st.success(
                f"Packet {number} is recalled, which gives {counted(freed, 'item')} back to the queue."
            )
    listing.dataframe(packets.table(study).rename(columns=str.capitalize), hide_index=True)
