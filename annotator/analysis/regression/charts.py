"""The coefficient plot."""

import altair as alt
import pandas as pd

from annotator.analysis.regression.regress import CORRECTED, EFFECTS, LABELS_ONLY, NAIVE, Regression
from annotator.charts.parts import BLUE, GREY, ORANGE, WIDTH, names

_LOOKS = {CORRECTED: (BLUE, "circle"), NAIVE: (ORANGE, "diamond"), LABELS_ONLY: (GREY, "square")}


def coefficients(regression: Regression, in_points: bool = False) -> alt.LayerChart:
    """Each term but the intercept, with its 95% interval. `in_points` draws a logit's average effects."""
    shown = EFFECTS if in_points else ["estimate", "low", "high"]
    rows = regression.rows[["term", "method", *shown]].set_axis(
        ["term", "method", "value", "low", "high"], axis=1
    )
    methods = [CORRECTED] if regression.frame.data.complete else list(_LOOKS)
    rows = rows[rows["term"].isin(regression.terms) & rows["method"].isin(methods)].dropna()
    legend = alt.Legend(orient="top", title=None, symbolOpacity=1) if len(methods) > 1 else None
    inks, shapes = ([_LOOKS[method][part] for method in methods] for part in (0, 1))
    base = alt.Chart(rows).encode(
        y=alt.Y(**names("term", regression.terms)),
        yOffset=alt.YOffset("method:N", sort=methods),
        color=alt.Color("method:N", scale=alt.Scale(domain=methods, range=inks), legend=legend),
        tooltip=["term", "method", *(alt.Tooltip(name, format=".3~f") for name in ("value", "low", "high"))],
    )
    unit = "Coefficient, in log odds" if regression.frame.data.logit else "Coefficient"
    title = "Average change in the chance, in percentage points" if in_points else unit
    lines = base.mark_rule(strokeWidth=2).encode(
        x=alt.X("low:Q", title=title, axis={"tickCount": 8}), x2="high:Q"
    )
    dots = base.mark_point(filled=True, size=70, opacity=1).encode(
        x="value:Q", shape=alt.Shape("method:N", scale=alt.Scale(domain=methods, range=shapes), legend=legend)
    )
    zero = (
        alt.Chart(pd.DataFrame({"value": [0]})).mark_rule(color=GREY, strokeDash=[4, 4]).encode(x="value:Q")
    )
    height = alt.Step(16 + 11 * len(methods), **{"for": "position"})
    return alt.layer(zero, lines, dots).properties(width=WIDTH, height=height)
