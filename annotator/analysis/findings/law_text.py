"""A law's provisions as HTML, each shaded by its probability."""

from html import escape

import pandas as pd

_MARKS = {True: "coders said yes", False: "coders said no", None: ""}


def shaded(provisions: pd.DataFrame, ink: str) -> str:
    """Rows of `laws.provisions`. The shade is always the classifier's; a person's label is written beside it."""
    rows = [
        f'<div data-testid="provision" style="display:flex;gap:1rem;padding:.45rem .7rem;margin-bottom:2px;'
        f'border-radius:4px;background:{ink}{round(8 + 130 * row.probability):02x}">'
        f'<div style="flex:1;min-width:0;white-space:pre-wrap;overflow-wrap:anywhere" dir="auto">'
        f'<small style="opacity:.7">{escape(row.place)}</small><br>{escape(row.text)}</div>'
        f'<small style="flex:0 0 7rem;text-align:right">classifier: {row.probability:.0%}<br>'
        f"<b>{_MARKS[row.coded]}</b></small></div>"
        for row in provisions.itertuples()
    ]
    return "".join(rows)
