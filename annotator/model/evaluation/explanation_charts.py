"""Charts of why the model predicts what it does."""

import html

import altair as alt
import pandas as pd

from annotator.charts import colours
from annotator.charts.parts import BLUE, GREY, ORANGE, WIDTH, names, tips, whiskers
from annotator.core.codebook import Variable


def word_counts(rows: pd.DataFrame, variable: Variable, top: int = 12) -> alt.FacetChart:
    """`explanation.word_counts`: a panel for each category."""
    rows = rows.groupby("category", sort=False).head(top)
    colour = alt.Color("category:N", scale=colours.scale(variable), legend=None)
    y = names("term", []) | {"sort": "-x"}
    bars = (
        alt.Chart().mark_bar().encode(alt.X("count:Q", title=None, axis={"tickCount": 3}), y=y, color=colour)
    )
    header = {"labelFontSize": 13, "labelFontWeight": "bold", "labelLimit": 220}
    panels = alt.Facet("category:N", sort=variable.names, title=None, header=header)
    bars = bars.encode(tooltip=tips(rows)).properties(width=160, height=alt.Step(18))
    return bars.facet(panels, data=rows, columns=3).resolve_scale(x="independent", y="independent")


def terms(rows: pd.DataFrame, measure: str) -> alt.LayerChart:
    """Rows `term, weight`, with the intervals `low, high` where they have them."""
    rows = rows.sort_values("weight", ascending=False, kind="stable")
    title = measure[0].upper() + measure[1:]
    base = alt.Chart(rows).encode(y=names("term", rows["term"].tolist()), tooltip=tips(rows))
    colour = alt.when(alt.datum.weight > 0).then(alt.value(BLUE)).otherwise(alt.value(ORANGE))
    layers = [base.mark_bar().encode(x=alt.X("weight:Q", title=title), color=colour)]
    if "low" in rows:
        layers = [
            *whiskers(base.encode(color=colour), "weight", title=title),
            alt.Chart(pd.DataFrame({"weight": [0]})).mark_rule(color=GREY).encode(x="weight:Q"),
        ]
    return alt.layer(*layers).properties(width=WIDTH, height=alt.Step(22))


def rounds(rows: pd.DataFrame) -> alt.LayerChart:
    """`Terms.rounds`, with a line at the chosen round."""
    sets = {"train_error": "Training folds", "test_error": "Held-out fold"}
    long = rows.rename(columns=sets).melt("round", list(sets.values()), "items", "error")
    x = alt.X("round:Q", title="Round", axis={"tickMinStep": 1, "format": "d"})
    scale = {"domain": list(sets.values()), "range": [GREY, BLUE]}
    lines = (
        alt.Chart(long)
        .mark_line()
        .encode(
            x=x,
            y=alt.Y("error:Q", title="Class-weighted error", axis={"format": ".0%"}),
            color=alt.Color("items:N", scale=scale, legend={"title": None, "orient": "top"}),
            tooltip=tips(long),
        )
    )
    chosen = alt.Chart(rows[rows["chosen"]]).mark_rule(strokeDash=[4, 4], color=GREY).encode(x=x)
    return alt.layer(lines, chosen).properties(width=WIDTH, height=280)


def tree(nodes: pd.DataFrame) -> alt.LayerChart:
    """One tree's rows of `Terms.trees`, drawn from left to right."""
    nodes = nodes.assign(before=nodes["depth"] - 1)
    x = {"axis": None, "scale": {"domain": [-0.1, max(3, int(nodes["depth"].max())) + 0.4], "nice": False}}
    y = {"axis": None, "scale": {"domain": [nodes["place"].max() + 0.7, -0.9], "nice": False}}
    edges = alt.Chart(nodes[nodes["depth"] > 0])
    at = {"x": alt.X("depth:Q", **x), "y": alt.Y("place:Q", **y)}
    line = {"color": "#B6BCC4", "strokeWidth": 1.2}
    splits, leaves = alt.Chart(nodes[nodes["question"] != ""]), alt.Chart(nodes[nodes["question"] == ""])
    colour = alt.when(alt.datum.value > 0).then(alt.value(BLUE)).otherwise(alt.value(ORANGE))
    return alt.layer(
        edges.mark_rule(**line).encode(x=alt.X("before:Q", **x), y=at["y"], y2="parent_place:Q"),
        edges.mark_rule(**line).encode(x=alt.X("before:Q", **x), x2="depth:Q", y=at["y"]),
        edges.mark_text(align="left", dx=4, dy=-7, fontSize=10, color=GREY).encode(
            x=alt.X("before:Q", **x), y=at["y"], text="answer:N"
        ),
        splits.mark_circle(size=40, color=GREY, opacity=1).encode(**at),
        splits.mark_text(align="left", dx=7, fontWeight="bold", limit=150, color="#6B7280").encode(
            text="question:N", **at
        ),
        leaves.mark_text(align="left", dx=4, fontWeight="bold").encode(
            text=alt.Text("value:Q", format="+.2f"), color=colour, **at
        ),
    ).properties(width=900, height=int(30 * (nodes["place"].max() + 2)))


def highlighted(text: str, words: pd.DataFrame) -> str:
    """HTML of a text whose words are shaded by their rows of `Drivers.words`."""
    largest, pieces, done = max(words["weight"].abs().max(), 0.1), [], 0
    for word in words.itertuples():
        shade = f"{BLUE if word.weight > 0 else ORANGE}{round(150 * abs(word.weight) / largest):02x}"
        style = f'style="background:{shade};border-radius:3px" title="{word.weight:+.2f}"'
        pieces += [html.escape(text[done : word.start]), f"<span {style}>"]
        pieces += [html.escape(text[word.start : word.end]), "</span>"]
        done = word.end
    box = "white-space:pre-wrap;line-height:1.9;font-size:1.05rem;max-height:26rem;overflow:auto"
    return f'<div dir="auto" data-testid="explained-text" style="{box}">{"".join(pieces)}</div>'
