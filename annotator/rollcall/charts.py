"""Charts of a comparison of roll-call models."""

from typing import Any

import altair as alt
import pandas as pd

from annotator.charts.colours import PALETTE


def folds_chart(folds: pd.DataFrame, score: str) -> Any:
    """A dot for each fold and a bar at each model's mean."""
    order, title = folds["model"].unique().tolist(), "AUC" if score == "auc" else score.replace("_", " ")
    base = alt.Chart(folds).encode(y=alt.Y("model:N", sort=order, title=None, axis=alt.Axis(labelLimit=300)))
    x = {"title": title, "scale": alt.Scale(zero=False, padding=12), "axis": alt.Axis(tickCount=8)}
    dots = base.mark_circle(size=70, opacity=0.5, color=PALETTE[0]).encode(
        x=alt.X(f"{score}:Q", **x), tooltip=["fold:O", alt.Tooltip(f"{score}:Q", format=".3f"), "votes:Q"]
    )
    means = base.mark_tick(thickness=3, size=24, color=PALETTE[5]).encode(x=alt.X(f"mean({score}):Q", **x))
    return (dots + means).properties(width=600, height=alt.Step(40))


def curves_chart(curves: pd.DataFrame, measure: str, step: str) -> Any:
    """One model's training and validation curves, a line for each fold."""
    parts = alt.Scale(domain=["training", "validation"], range=list(PALETTE[:2]))
    return (
        alt.Chart(curves[curves["measure"] == measure])
        .mark_line(opacity=0.6)
        .encode(
            x=alt.X(
                "step:Q", title=step, axis=alt.Axis(tickMinStep=1, format="d"), scale=alt.Scale(zero=False)
            ),
            y=alt.Y("value:Q", title=measure, scale=alt.Scale(zero=False)),
            color=alt.Color("part:N", scale=parts, title=None, legend=alt.Legend(orient="top")),
            detail="fold:N",
        )
        .properties(width=400, height=280)
    )
