"""Charts of the classifier's scores."""

import altair as alt
import pandas as pd

from annotator.charts import colours
from annotator.charts.parts import BLUE, GREY, WIDTH, names, tips, whiskers
from annotator.core.codebook import Variable
from annotator.model import choice
from annotator.model.evaluation import wording


def categories(rows: pd.DataFrame, variable: Variable) -> alt.FacetChart:
    """`Evaluation.by_category`: a panel for each statistic."""
    rows = rows.drop(columns="reason").assign(statistic=rows["statistic"].map(wording.NAMES))
    x = {
        "title": None,
        "scale": {"domain": [0, 1]},
        "axis": {"values": [0, 0.5, 1], "format": ".1f", "grid": True},
    }
    colour = alt.Color("category:N", scale=colours.scale(variable), legend=None)
    base = alt.Chart().encode(y=names("category", variable.names), color=colour, tooltip=tips(rows))
    panel = alt.layer(*whiskers(base, "value", **x)).properties(width=140, height=alt.Step(26))
    header = {"labelFontSize": 13, "labelFontWeight": "bold"}
    order = rows["statistic"].unique().tolist()
    return panel.facet(column=alt.Column("statistic:N", sort=order, title=None, header=header), data=rows)


def confusion(rows: pd.DataFrame) -> alt.LayerChart:
    """`Evaluation.confusion`, or for a multi-label variable its rows of one category."""
    order = rows["label"].unique().tolist()
    rows = rows.drop(columns="category")
    x = names("predicted", order, "Predicted by the classifier")
    x["axis"] |= {"labelAngle": 0 if len(order) <= 3 else -35, "labelLimit": 130}
    base = alt.Chart(rows).encode(x=x, y=names("label", order, "Label"), tooltip=tips(rows))
    shade = alt.Color("share:Q", scale={"domain": [0, 1], "range": ["#F3F7FA", BLUE]}, legend=None)
    ink = alt.when(alt.datum.share > 0.55).then(alt.value("white")).otherwise(alt.value("#1F2937"))
    return alt.layer(
        base.mark_rect(stroke="white").encode(color=shade),
        base.mark_text(fontSize=13 if len(order) <= 10 else 10).encode(text="items:Q", color=ink),
    ).properties(width=max(360, 28 * len(order)), height=alt.Step(max(24, 250 // len(order))))


def calibration(rows: pd.DataFrame) -> alt.LayerChart:
    """`Evaluation.calibration`, against the diagonal."""
    axis = {"scale": {"domain": [0, 1]}, "axis": {"format": ".0%", "tickCount": 5, "grid": True}}
    x, y = alt.X("predicted:Q", title="Stated probability", **axis), {"title": "Came true", **axis}
    ideal = alt.Chart(pd.DataFrame({"predicted": [0, 1], "observed": [0, 1]}))
    base = alt.Chart(rows).encode(x=x, tooltip=tips(rows))
    return alt.layer(
        ideal.mark_line(strokeDash=[4, 4], strokeWidth=1, color=GREY).encode(x=x, y=alt.Y("observed:Q", **y)),
        base.mark_rule(strokeWidth=2, color=BLUE).encode(y=alt.Y("low:Q", **y), y2="high:Q"),
        base.mark_circle(size=80, opacity=1, color=BLUE).encode(y=alt.Y("observed:Q", **y)),
    ).properties(width=360, height=320)


def ranking(rows: pd.DataFrame, title: str = "Score") -> alt.LayerChart:
    """`contest.ranking`; classifiers that are clearly behind the winner are grey."""
    rows = rows.assign(classifier=rows["classifier"].map(choice.title))
    x = {
        "title": f"{title} with 95% interval",
        "scale": {"zero": False},
        "axis": {"tickCount": 8, "grid": True},
    }
    colour = alt.when(alt.datum.behind).then(alt.value(GREY)).otherwise(alt.value(BLUE))
    y = names("classifier", rows["classifier"].tolist())
    base = alt.Chart(rows).encode(y=y, color=colour, tooltip=tips(rows))
    return alt.layer(*whiskers(base, "score", **x)).properties(width=WIDTH, height=alt.Step(28))


def learning_curve(rows: pd.DataFrame) -> alt.LayerChart:
    """`LearningCurve.curve`: macro-F1 with its interval."""
    y = {"title": "Macro-F1 on the random sample", "scale": {"zero": False}}
    base = alt.Chart(rows).encode(x=_labels(rows), tooltip=tips(rows))
    return alt.layer(
        base.mark_area(opacity=0.15, color=BLUE).encode(y=alt.Y("low:Q", **y), y2="high:Q"),
        base.mark_line(color=BLUE, point={"color": BLUE, "size": 50}).encode(y=alt.Y("macro_f1:Q", **y)),
    ).properties(width=WIDTH, height=300)


def stability(rows: pd.DataFrame) -> alt.Chart:
    """`LearningCurve.curve`: how far the predictions agree with those made from half the labels."""
    y = alt.Y("stability:Q", title="Stability", scale={"domain": [0, 1]})
    line = alt.Chart(rows).mark_line(color=BLUE, point={"color": BLUE, "size": 50})
    return line.encode(x=_labels(rows), y=y, tooltip=tips(rows)).properties(width=WIDTH, height=300)


def _labels(rows: pd.DataFrame) -> alt.X:
    return alt.X("labels:Q", title="Labels", axis={"tickCount": 6, "tickMinStep": 1})
