"""Charts of topics."""

import altair as alt
import pandas as pd

from annotator.analysis.findings.charts import largest_groups
from annotator.charts.colours import PALETTE
from annotator.charts.parts import WIDTH

MOST_GROUPS, MOST_WRITTEN = 50, 24
_SHARE = alt.Tooltip("share:Q", format=".1%")


def shares(overview: pd.DataFrame) -> alt.Chart:
    bars = alt.Chart(overview).mark_bar(color=PALETTE[0])
    return bars.encode(
        x=alt.X("share:Q", title="Share", axis=alt.Axis(format="%", tickCount=8)),
        y=alt.Y("name:N", sort="-x", title=None, axis=alt.Axis(labelLimit=300)),
        tooltip=["name", _SHARE, "words"],
    ).properties(width=WIDTH, height=alt.Step(24))


def by_group(rows: pd.DataFrame) -> alt.LayerChart:
    """A heat map of the largest groups, in the order of the table."""
    rows = largest_groups(rows, most=MOST_GROUPS)
    labels = alt.Axis(orient="top", labelAngle=-35, labelLimit=200, labelOverlap=False)
    base = alt.Chart(rows).encode(
        x=alt.X("name:N", sort=None, title=None, axis=labels),
        y=alt.Y("group:N", sort=None, title=None, axis=alt.Axis(labelLimit=260)),
        tooltip=["group", "items", "name", _SHARE],
    )
    cells = base.mark_rect().encode(
        color=alt.Color("share:Q", scale={"scheme": "blues", "domainMin": 0}, legend=None)
    )
    ink = alt.condition(
        alt.datum.share > 0.55 * float(rows["share"].max()), alt.value("white"), alt.value("black")
    )
    figures = base.mark_text(fontSize=10).encode(text=alt.Text("share:Q", format=".0%"), color=ink)
    layers = [cells, figures] if rows["name"].nunique() <= MOST_WRITTEN else [cells]
    return alt.layer(*layers).properties(width=WIDTH, height=alt.Step(24))


def perplexity(rows: pd.DataFrame) -> alt.Chart:
    line = alt.Chart(rows).mark_line(point=True, color=PALETTE[0])
    return line.encode(
        x=alt.X("topics:Q", title="Topics", axis=alt.Axis(tickMinStep=1, format="d")),
        y=alt.Y("perplexity:Q", title="Held-out perplexity", scale=alt.Scale(zero=False)),
        tooltip=["topics", alt.Tooltip("perplexity:Q", format=".0f")],
    ).properties(width=WIDTH, height=260)
