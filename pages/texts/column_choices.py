"""What the previews of items and codings share: questions about a file, and a choice above each of its columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from annotator.common.errors import UserError
from annotator.files.ambiguity import AmbiguousFile
from annotator.transfer.importing.receipt import Receipt
from pages.common.text import plain

R = TypeVar("R")
Options = TypeVar("Options", bound=Any)
KEEP, LEAVE_OUT = "Keep", "Leave out"
MOST_COLUMNS, SHOWN_ROWS, MOST_QUESTIONS = 40, 4, 50


class Unanswered(UserError):
    """A question is on the screen, and the preview cannot go on without the answer."""


def ask_until_clear(attempt: Callable[[Options], R], options: Options, key: str) -> tuple[R, Options]:
    """Put each question that `attempt` raises to the user. Returns its result, and the options with the answers."""
    for turn in range(MOST_QUESTIONS):
        try:
            return attempt(options), options
        except AmbiguousFile as question:
            if not question.readings:
                raise
            readings = {plain(reading.description): reading for reading in question.readings}
            with st.container(border=True):
                chosen = st.radio(
                    f"**{plain(question)}**", readings, None, key=f"question {key} {turn} {question}"
                )
            if chosen is None:
                raise Unanswered("Answer the question above to go on.") from None
            options = replace(options, **readings[chosen].options)
    raise UserError("This file raises too many questions; choose the columns yourself.")


def choose_jobs(
    table: pd.DataFrame, jobs: Sequence[str], proposed: Mapping[str, str], key: str
) -> dict[str, str]:
    """Draw the first rows of each column under a choice among `jobs`, and return every column's job."""
    chosen = {name: proposed.get(name, KEEP) for name in table.columns}
    # In a wide table, the columns that have a job are the ones to show.
    shown = set(sorted(table.columns, key=lambda name: chosen[name] == KEEP)[:MOST_COLUMNS])
    with st.container(horizontal=True, gap="small", wrap=False):
        for name in (name for name in table.columns if name in shown):
            cells = [" ".join(cell[:200].split()) or "–" for cell in table[name].head(SHOWN_ROWS)]
            width = 260 if max(map(len, [name, *cells])) > 20 else 180
            with st.container(border=True, width=width, gap="xsmall"):
                label = plain(_shortened(name, 60))
                chosen[name] = st.selectbox(label, jobs, jobs.index(chosen[name]), key=f"job {key} {name}")
                st.caption(plain("\n".join(_shortened(cell, (width - 40) // 7) for cell in cells)))
    if len(table.columns) > MOST_COLUMNS:
        st.caption(
            f"{len(table.columns) - MOST_COLUMNS:,} more columns are read as proposed. The account below lists them."
        )
    return chosen


def having(chosen: Mapping[str, str], job: str) -> tuple[str, ...]:
    return tuple(name for name, given in chosen.items() if given == job)


def only(chosen: Mapping[str, str], proposed: Mapping[str, str], job: str) -> str:
    """The one column with this job, or "". A column that the user gave it takes it from the one that was proposed."""
    names = having(chosen, job)
    names = tuple(name for name in names if proposed.get(name) != job) or names
    if len(names) > 1:
        raise UserError(f"Only one column can be “{job}”, and {' and '.join(names[:2])} both are.")
    return names[0] if names else ""


def show_account(receipts: Sequence[Receipt]) -> None:
    """Rows that are left out at once, and everything else on request."""
    several = len(receipts) > 1
    if lost := [f"{each.source}: " * several + line for each in receipts for line in each.rows_left_out()]:
        st.warning(plain("\n".join(lost[:10])))
    with st.expander("What becomes of each sheet, column and row"):
        for receipt in receipts[:50]:
            st.markdown(f"**{plain(receipt.source)}**  \n" + plain("\n".join(receipt.details())))


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
