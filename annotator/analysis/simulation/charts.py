"""The chart of a simulation."""

import altair as alt
import pandas as pd

from annotator.charts.colours import PALETTE


def learning_curves(bands: pd.DataFrame, score: str) -> alt.LayerChart:
    """`curves.bands`: a line for the mean, in a band from the lowest seed to the highest."""
    learners = list(bands["learner"].unique())
    base = alt.Chart(bands, width=640, height=360).encode(
        x=alt.X("labels:Q", title="Labels", axis={"tickCount": 10, "tickMinStep": 1}),
        color=alt.Color(
            "learner:N",
            title=None,
            scale={"domain": learners, "range": list(PALETTE)},
            legend={"orient": "top", "symbolOpacity": 1, "labelLimit": 260},
        ),
    )
    band = base.mark_area(opacity=0.18).encode(
        y=alt.Y("lowest:Q", title=score, scale={"zero": False}), y2="highest:Q"
    )
    scores = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("mean", "lowest", "highest")]
    line = base.mark_line(point=True).encode(y="mean:Q", tooltip=["learner:N", "labels:Q", *scores])
    return alt.LayerChart(layer=[band, line])
