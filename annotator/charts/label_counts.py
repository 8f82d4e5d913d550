"""Charts of a study's progress."""

import altair as alt
import pandas as pd

from annotator.charts import colours
from annotator.core.codebook import Variable


def label_counts(rows: pd.DataFrame, variable: Variable) -> alt.Chart:
    """`progress.label_counts`."""
    return (
        alt.Chart(rows, width=640, height=alt.Step(30))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X("labels:Q", title="Labelled items", axis={"tickMinStep": 1, "tickCount": 6}),
            y=alt.Y("category:N", sort=variable.names, title=None, axis={"labelLimit": 240}),
            color=alt.Color("category:N", scale=colours.scale(variable), legend=None),
            tooltip=["category:N", "labels:Q", alt.Tooltip("sampled:Q", title="in the random sample")],
        )
    )
