"""Widgets that edit the lead's draft of the codebook.

Each writes to the draft in a callback, which Streamlit runs even if the same click leaves the page.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.core.codebook import Codebook, drafts
from pages.common import frame


def lead_name() -> str:
    """Whose draft this visitor edits."""
    invited = frame.visitor().invited
    return str(invited.id) if invited else "owner"


def edit(change: Callable[..., Codebook], *arguments: Any, **values: Any) -> None:
    """Apply one of the functions of `drafts` to this lead's draft."""
    here, lead = frame.visitor(), lead_name()
    if here.leads and here.study:
        with frame.errors(), here.study.write():
            drafts.keep(here.study, lead, change(drafts.current(here.study, lead), *arguments, **values))


def bound(
    id: int, field: str, value: Any, shown: Any = None, read: Callable[[Any], Any] = lambda shown: shown
) -> dict[str, Any]:
    """The options of a widget that shows and edits one field of the entry with that id.

    Where the widget's form of the value differs, `shown` is that form and `read` turns it back.
    """
    key, shown = f"edit {id} {field}", value if shown is None else shown
    if key not in st.session_state or read(st.session_state[key]) != read(shown):
        st.session_state[key] = shown
    return {"key": key, "on_change": lambda: edit(drafts.changed, id, **{field: read(st.session_state[key])})}
