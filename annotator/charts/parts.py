"""What Intercoder's Altair charts have in common."""

from typing import Any

import altair as alt
import pandas as pd
from altair.utils.schemapi import disable_debug_mode

from annotator.charts.colours import PALETTE

# Altair has this one switch for the whole process. With it on, each part is validated as it is built, which
# doubles a chart's time; the whole chart is validated anyway when it is drawn.
disable_debug_mode()

WIDTH = 640  # of saved files; pages stretch it
BLUE, ORANGE, GREY = PALETTE[0], PALETTE[5], PALETTE[7]


def names(field: str, order: list[str], title: str | None = None) -> dict[str, Any]:
    """An axis of names in this order."""
    axis = {"labelLimit": 240, "labelPadding": 8, "labelOverlap": False, "labelFlush": False}
    axis |= {"ticks": False, "domain": False}
    return {"field": field, "type": "nominal", "sort": order, "title": title, "axis": axis}


def tips(rows: pd.DataFrame) -> list[alt.Tooltip]:
    floats = rows.select_dtypes("float").columns
    return [alt.Tooltip(name, format=".3f") if name in floats else alt.Tooltip(name) for name in rows]


def whiskers(base: alt.Chart, value: str, **x: Any) -> list[alt.Chart]:
    """Two layers: a line from `low` to `high`, and a dot at `value`. `x` sets up their axis."""
    return [
        base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", **x), x2="high:Q"),
        base.mark_circle(size=80, opacity=1).encode(x=alt.X(f"{value}:Q", **x)),
    ]
