"""An item's whole text. A very long one scrolls in place."""

import streamlit as st

STYLE = "white-space: pre-wrap; overflow-wrap: anywhere; max-height: 20rem; overflow-y: auto"


def draw(html: str, size: str = "1rem") -> None:
    """`html` must come from `browsing.marking`, which escapes the user's text."""
    st.html(f'<div class="item-text" dir="auto" style="{STYLE}; font-size: {size}">{html}</div>')
