"""What the two pages on agreement share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from annotator.analysis.agreement import spelling
from annotator.analysis.agreement.scope import DRAWS, Scope, draws_on_offer
from annotator.core import codebook_edits
from annotator.core.codebook import Variable
from annotator.core.study import Study
from pages.common import frame, widgets
from pages.common.text import plain

HEADINGS = {
    "value": "estimate",
    "low": "95% interval from",
    "high": "to",
    "draw": "which items",
    "reading": "how to read it",
    "reason": "why it is undefined",
}


def choose_draw(study: Study, variable: Variable, first: str) -> str:
    draws = draws_on_offer(study, variable)
    if len(draws) == 1:
        return first
    return str(st.selectbox("Which items", draws, draws.index(first), DRAWS.__getitem__, width=240))


def answer(words: str) -> None:
    """The first sentence in bold, and its grounds after it."""
    first, stop, grounds = words.partition(". ")
    st.markdown(f"**{plain(first + stop.strip())}** {plain(grounds)}")


def details(sections: Mapping[str, Callable[[], None]], key: str) -> None:
    """Tabs, of which only the open one is computed."""
    for tab, draw in zip(st.tabs(list(sections), key=key, on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab, frame.errors():
                draw()


def table(
    rows: pd.DataFrame,
    name: str,
    headings: Mapping[str, str] = {},
    percent: Sequence[str] = (),
    **options: Any,
) -> Any:
    """`widgets.table` under plain headings, with some columns in percent. Its file keeps the command's names."""
    columns: dict[str, Any] = {}
    for column in rows:
        heading = {**HEADINGS, **headings}.get(column, column.replace("_", " "))
        style: Any = "percent" if column in percent else "%.3f"
        columns[column] = (
            st.column_config.NumberColumn(heading, format=style)
            if rows[column].dtype.kind == "f"
            else heading
        )
    rows = rows.round(dict.fromkeys(percent, 3))  # A column's `step` would cut digits off, and not round.
    return widgets.table(rows, name, column_config=columns | options.pop("column_config", {}), **options)


def offer_merges(study: Study, within: Scope, coders: Sequence[str]) -> None:
    """A button for each two categories that these coders seem to spell differently."""
    if study.snapshot.name:
        return
    for rarer, commoner in spelling.mismatches(within, coders):
        if st.button(
            plain(f"Merge “{rarer.name}” into “{commoner.name}”"),
            icon=":material/merge:",
            help="No coding is changed, and the Codebook page can undo the merge.",
        ):
            codebook_edits.merge(study, within.variable.full, rarer, commoner)
            st.rerun()
