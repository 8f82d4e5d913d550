"""Charts of agreement. Each takes the table that its docstring names."""

from typing import Any

import altair as alt
import pandas as pd

from annotator.analysis.agreement import wording
from annotator.analysis.agreement.verdict import RELIABLE, TENTATIVE
from annotator.charts import colours
from annotator.charts.parts import BLUE, GREY, WIDTH, names, whiskers
from annotator.core.codebook import Variable

SERIES = colours.PALETTE[8:] + colours.PALETTE[:8]  # for coders, as the first colours stand for categories
MOST_CATEGORIES = 25  # more are shown as a table


def _tips(words: list[str], *figures: str, count: str = "items") -> list[alt.Tooltip]:
    """Channels are Altair's own classes throughout, as it takes milliseconds to make one from a dict or str."""
    return [
        *(alt.Tooltip(f"{name}:N") for name in words),
        *(alt.Tooltip(f"{name}:Q", format=".3f") for name in figures),
        alt.Tooltip(f"{count}:Q"),
    ]


def _intervals(
    rows: pd.DataFrame, label: str, title: str, *extra: alt.Chart, shares: bool = True, **channels: Any
) -> alt.LayerChart:
    """A dot and its 95% interval for each row."""
    order = rows[label].unique().tolist()
    rows = rows.dropna(subset="value")
    x = {
        "title": title,
        "scale": {"domain": [min([0.0, *rows["low"]]), 1]},
        "axis": {"format": ".0%" if shares else ".1f", "tickCount": 5, "grid": True},
    }
    y = names(label, order) | (
        {"scale": {"paddingInner": 0.4, "paddingOuter": 0.2}} if "yOffset" in channels else {}
    )
    channels.setdefault("color", alt.ColorValue(BLUE))
    words = [name for name in dict.fromkeys([label, "pair", "coder", "against"]) if name in rows]
    base = alt.Chart().encode(y=alt.Y(**y), tooltip=_tips(words, "value", "low", "high"), **channels)
    height = alt.Step(12 if "yOffset" in channels else 30)
    return alt.layer(*whiskers(base, "value", **x), *extra, data=rows, width=WIDTH, height=height)


def alphas(rows: pd.DataFrame, label: str, variable: Variable | None = None) -> alt.LayerChart:
    """Rows of alpha, named by the column `label`, against 0.667 and 0.80. A variable colours its categories."""
    colour = (
        {"color": alt.Color("category:N", scale=colours.scale(variable), legend=None)} if variable else {}
    )
    title = "Krippendorff's alpha with 95% interval; dashed lines at 0.667 and 0.80"
    marks = alt.Chart(alt.InlineData([{"value": TENTATIVE}, {"value": RELIABLE}]))
    lines = marks.mark_rule(strokeDash=[4, 4], color=GREY).encode(x="value:Q")
    return _intervals(rows, label, title, lines, shares=False, **colour)


def groups(rows: pd.DataFrame) -> alt.LayerChart:
    """`reliability.headline`, and any rows of `reliability.apart`."""
    named = wording.statistics(rows.dropna(subset="value"))
    return alphas(named.assign(who=named["coders"] + " · " + named["draw"].str.lower()), "who")


def categories(rows: pd.DataFrame, variable: Variable) -> alt.LayerChart:
    """`reliability.by_category`."""
    return alphas(rows[rows["statistic"] == "alpha"].dropna(subset="value"), "category", variable)


def rounds(rows: pd.DataFrame) -> alt.LayerChart:
    """`by_round.table`."""
    return alphas(rows.dropna(subset="value"), "round")


def leans(rows: pd.DataFrame) -> alt.LayerChart:
    """One coder's leans on one category, from `group_errors.by_group`."""
    rows = rows.dropna(subset="value")
    base = alt.Chart().encode(
        y=alt.Y(**names("group", rows["group"].tolist())),
        color=alt.ColorValue(BLUE),
        tooltip=_tips(["group"], "value", "low", "high"),
    )
    zero = (
        alt.Chart(alt.InlineData([{"value": 0}])).mark_rule(strokeDash=[4, 4], color=GREY).encode(x="value:Q")
    )
    title = "How much more often than on other texts, with 95% interval"
    dots = whiskers(base, "value", title=title, axis={"format": "+.0%", "tickCount": 6})
    return alt.layer(*dots, zero, data=rows, width=WIDTH, height=alt.Step(30))


def heat_map(pairs: pd.DataFrame, order: list[str], measure: str = "agreement") -> alt.LayerChart:
    """`diagnosis.pairs`, by its column agreement or kappa."""
    both = pd.concat([pairs, pairs.rename(columns={"first": "second", "second": "first"})]).dropna(
        subset=measure
    )
    shown = set(both["first"].tolist())
    order = [name for name in order if name in shown]
    base = alt.Chart().encode(
        x=alt.X("second:N", sort=order, title=None).axis(labelAngle=-40, orient="top", labelOverlap=False),
        y=alt.Y(**names("first", order)),
        tooltip=_tips(["first", "second"], "agreement", "low", "high", "kappa"),
    )
    scale = {"domain": [0, 1], "scheme": "blues", "clamp": True}
    return alt.layer(
        base.mark_rect(stroke="white").encode(
            color=alt.Color(f"{measure}:Q", scale=scale, title=measure.capitalize())
        ),
        base.mark_text(fontSize=11).encode(
            text=alt.Text(f"{measure}:Q", format=".2f"),
            color=alt.ColorValue("black", condition={"test": f"datum.{measure} > 0.55", "value": "white"}),
        ),
        data=both,
        width=alt.Step(70 if len(order) < 9 else 36),
        height=alt.Step(40 if len(order) < 9 else 24),
    )


def _series(field: str, rows: pd.DataFrame) -> dict[str, Any]:
    order = rows[field].unique().tolist()
    legend = {"orient": "top", "labelLimit": 260, "columns": 3}
    return {
        "color": alt.Color(f"{field}:N", scale={"domain": order, "range": SERIES}, title=None, legend=legend),
        "yOffset": alt.YOffset(f"{field}:N", sort=order, scale={"padding": 0}),
    }


def pairwise(rows: pd.DataFrame) -> alt.LayerChart:
    """`comparison.pairwise`: the reputation paper's figure, with intervals."""
    rows = rows.assign(category=rows["category"].replace("", wording.OVERALL))
    return _intervals(rows, "category", "Agreement with 95% interval", **_series("pair", rows))


def accuracies(rows: pd.DataFrame) -> alt.LayerChart:
    """Some rows of `comparison.overview`."""
    colour = alt.ColorValue(BLUE, condition={"test": "datum.coder == 'One expert'", "value": GREY})
    title = "Agreement with the experts' majority, with 95% interval"
    return _intervals(rows.rename(columns={"accuracy": "value"}), "coder", title, color=colour)


def by_category(rows: pd.DataFrame, statistic: str) -> alt.LayerChart:
    """Precision or recall from a few coders' rows of `comparison.against_experts`."""
    rows = rows[rows["statistic"] == statistic]
    return _intervals(
        rows, "category", f"{statistic.capitalize()} with 95% interval", **_series("coder", rows)
    )


def pooling(curve: pd.DataFrame) -> alt.LayerChart:
    """`comparison.pooling`, with one expert as a band."""
    curve = curve.assign(method=curve["method"].map(wording.METHODS))
    expert = curve["method"] == wording.METHODS["expert"]
    order = curve["method"].unique().tolist()
    shades = [*[GREY] * int(expert.any()), *colours.PALETTE]
    colour = alt.Color(
        "method:N",
        scale={"domain": order, "range": shades},
        title=None,
        legend={"orient": "top", "symbolOpacity": 1},
    )
    y = {"title": "Agreement with experts", "scale": {"zero": False}, "axis": {"format": ".0%"}}
    x = alt.X(
        "workers:Q",
        title="Non-experts deciding together",
        scale={"zero": False, "padding": 20, "nice": False},
        axis={"values": curve["workers"].unique().tolist(), "format": "d"},
    )
    pools = alt.Chart(curve[~expert]).encode(
        x=x, color=colour, tooltip=_tips(["method"], "value", "low", "high", count="workers")
    )
    bar = alt.Chart(curve[expert]).encode(color=colour)
    return alt.layer(
        bar.mark_rect(opacity=0.15).encode(y=alt.Y("low:Q", **y), y2="high:Q"),
        bar.mark_rule(strokeDash=[4, 4], strokeWidth=2).encode(y=alt.Y("value:Q", **y)),
        pools.mark_rule(opacity=0.6, strokeWidth=2).encode(y=alt.Y("low:Q", **y), y2="high:Q"),
        pools.mark_line(point=True).encode(y=alt.Y("value:Q", **y)),
        width=WIDTH,
        height=320,
    )


def experiment(scores: pd.DataFrame) -> alt.LayerChart:
    """`Experiment.scores`."""
    rows = scores[scores["statistic"] == "f1"]
    rows = rows.assign(
        against=rows["against"].map({"own": "Against its own labels", "experts": "Against the experts"})
    )
    return _intervals(rows, "source", "F1 with 95% interval", shares=False, **_series("against", rows))
