"""Times as the visitor's own clock shows them. The server may stand in another time zone."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import streamlit as st


def local(moment: datetime | float) -> datetime:
    """Takes a datetime or seconds since 1970."""
    if not isinstance(moment, datetime):
        moment = datetime.fromtimestamp(moment, UTC)
    try:
        return moment.astimezone(ZoneInfo(st.context.timezone or ""))
    except (KeyError, ValueError, TypeError, OSError):  # The browser named no zone that is known here.
        return moment.astimezone()


def shown(moment: datetime | float) -> str:
    return f"{local(moment):%d %b %Y, %H:%M:%S}"
