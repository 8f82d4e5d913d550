"""Charts of the laws' ratios."""

import altair as alt
import pandas as pd

from annotator.analysis.findings.charts import largest_groups, numbers, written
from annotator.analysis.findings.documents import Nouns
from annotator.charts.parts import GREY, WIDTH, names, whiskers

MOST_LAWS, MOST_POINTS = 60, 4000


def shares(rows: pd.DataFrame, ink: str) -> alt.LayerChart:
    """The longest documents of `documents.shares`, by their share."""
    rows = largest_groups(rows, "document", "items", MOST_LAWS).sort_values(
        "share", ascending=False, kind="stable"
    )
    base = alt.Chart(rows.assign(written=written(rows))).encode(
        y=alt.Y(**names("document", rows["document"].tolist())),
        color=alt.value(ink),
        tooltip=["document", "items", "coded", alt.Tooltip("written", title="share")],
    )
    across = {"title": f"Share of {rows['category'].iloc[0]}", "axis": {"format": "%", "tickCount": 8}}
    return alt.layer(*whiskers(base, "share", **across), numbers(base)).properties(
        width=WIDTH, height=alt.Step(22)
    )


def left_out(rows: pd.DataFrame, called: Nouns) -> str:
    return f"The chart shows the {MOST_LAWS} longest of {len(rows):,} {called.whole}s." * (
        len(rows) > MOST_LAWS
    )


def ratios(table: pd.DataFrame, ink: str) -> alt.LayerChart:
    """The longest laws of `law_ratios` by PDR, with its interval and the predicted ratio."""
    rows = largest_groups(table, "law", "provisions", MOST_LAWS).sort_values(
        "pdr", ascending=False, kind="stable"
    )
    figures = [alt.Tooltip(name, format=".3f") for name in ("predicted_ratio", "pdr", "pdr_low", "pdr_high")]
    base = alt.Chart(rows).encode(
        y=alt.Y("law:N", sort=rows["law"].tolist(), title=None, axis=alt.Axis(labelLimit=260, grid=False)),
        tooltip=["law", "provisions", *figures],
    )
    title = f"Ratio of {table['category'].iloc[0]}, by the classifier"
    across = alt.X("pdr_low:Q", title=title, axis=alt.Axis(grid=True, tickCount=8))
    whiskers = base.mark_rule(color=ink, strokeWidth=2).encode(x=across, x2="pdr_high:Q")
    kinds, legend = ["PDR", "predicted ratio"], alt.Legend(orient="top", title=None)
    dots = (
        base.transform_calculate(**{"PDR": "datum.pdr", "predicted ratio": "datum.predicted_ratio"})
        .transform_fold(kinds)
        .mark_point(filled=True, size=60, opacity=1)
        .encode(
            x="value:Q",
            color=alt.Color("key:N", scale=alt.Scale(domain=kinds, range=[ink, GREY]), legend=legend),
            shape=alt.Shape(
                "key:N", scale=alt.Scale(domain=kinds, range=["circle", "diamond"]), legend=legend
            ),
        )
    )
    return alt.layer(whiskers, dots).properties(width=WIDTH, height=alt.Step(20))


def against_coded(points: pd.DataFrame, category: str, ink: str) -> alt.LayerChart:
    """`LawCheck.points`, with the line on which a perfect model would put them."""
    top = max(points["coded_ratio"].max(), points["predicted_ratio"].max(), 0.1) * 1.05
    scale = alt.Scale(domain=[0, min(top, 1)])
    diagonal = pd.DataFrame({"coded_ratio": [0, min(top, 1)], "predicted_ratio": [0, min(top, 1)]})
    axes = {
        "x": alt.X(
            "coded_ratio:Q", title=f"Coded ratio of {category}", scale=scale, axis=alt.Axis(tickCount=6)
        ),
        "y": alt.Y(
            "predicted_ratio:Q",
            title=f"Predicted ratio of {category}",
            scale=scale,
            axis=alt.Axis(tickCount=6),
        ),
    }
    dots = alt.Chart(largest_groups(points, "law", "coded", MOST_POINTS)).mark_circle(color=ink, opacity=0.65)
    size = alt.Size("coded:Q", title="Coded items", scale=alt.Scale(range=[25, 260], zero=False))
    tip = ["law", "coded", *(alt.Tooltip(name, format=".3f") for name in ("coded_ratio", "predicted_ratio"))]
    line = alt.Chart(diagonal).mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1).encode(**axes)
    return alt.layer(line, dots.encode(size=size, tooltip=tip, **axes)).properties(width=540, height=440)


def histogram(bins: pd.DataFrame, title: str, unit: str, ink: str) -> alt.Chart:
    across = alt.X("start:Q", bin="binned", title=title, axis=alt.Axis(format=".2~f", tickCount=6))
    up = alt.Y("count:Q", title=unit, axis=alt.Axis(tickCount=min(int(bins["count"].max()), 5), format=",d"))
    bars = alt.Chart(bins).mark_bar(color=ink).encode(x=across, x2="end:Q", y=up, tooltip=["count"])
    return bars.properties(width=420, height=220)
