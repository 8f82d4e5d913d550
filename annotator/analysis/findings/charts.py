"""Charts of shares."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from annotator.analysis.findings.grouping import NO_DATE
from annotator.analysis.findings.periods import period_starts
from annotator.analysis.findings.shares import CORRECTED, COUNTED, LABELS_ONLY
from annotator.charts import colours
from annotator.charts.parts import GREY, ORANGE, WIDTH
from annotator.core.codebook import Variable

MOST_GROUPS, MOST_PERIODS = 60, 1500
MOST_COLUMNS = 6  # groups, in a table that has a column for each
MOST_TICKS, MOST_WRITTEN = 10, 18
NUMBER_INK = "#767b85"  # readable on a light and on a dark page
_TICKS = {
    "year": ("YS", "%Y", (1, 2, 5, 10, 20, 50)),
    "quarter": ("QS", "Q%q %Y", (1, 2, 4, 8, 20)),
    "month": ("MS", "%b %Y", (1, 2, 3, 6, 12, 24, 60)),
    "week": ("W-MON", "%-d %b %Y", (1, 2, 4)),
    "day": ("D", "%-d %b %Y", (1, 2, 7, 14)),
}
_LOOKS = {CORRECTED: "circle", COUNTED: "diamond", LABELS_ONLY: "square"}
_INKS = {COUNTED: ORANGE, LABELS_ONLY: GREY}
_TIP = [
    *("category", "group", "method"),
    *(alt.Tooltip(name, type="quantitative", format=".1%") for name in ("share", "low", "high")),
    *("items", "labels", "note"),
]


def largest_groups(
    rows: pd.DataFrame, column: str = "group", size: str = "items", most: int = MOST_GROUPS
) -> pd.DataFrame:
    """The rows of as many groups as a chart can show."""
    sizes = rows.drop_duplicates(column).set_index(column)[size]
    return rows[rows[column].isin(sizes.nlargest(most).index)]


def selected(rows: pd.DataFrame, methods: Sequence[str], category: str | None = None) -> pd.DataFrame:
    """The rows of `shares` for these methods, and for one category or all."""
    return rows[rows["method"].isin(methods) & (True if category is None else rows["category"] == category)]


def _largest_categories(rows: pd.DataFrame) -> pd.DataFrame:
    largest = rows.groupby("category")["share"].max().fillna(0).nlargest(MOST_GROUPS)
    return rows[rows["category"].isin(largest.index)]


def categories_left_out(rows: pd.DataFrame) -> str:
    count = rows["category"].nunique()
    return f"The chart shows the {MOST_GROUPS} largest of {count:,} categories; the table has them all." * (
        count > MOST_GROUPS
    )


def written(rows: pd.DataFrame) -> list[str]:
    """Each row's share and interval in percent."""
    return [
        ""
        if pd.isna(share)
        else f"{share:.1%}" + f"  ({100 * low:.1f} to {100 * high:.1f})" * bool(low < high)
        for share, low, high in rows[["share", "low", "high"]].itertuples(index=False)
    ]


def crossed(rows: pd.DataFrame) -> pd.DataFrame:
    """One method's rows of `shares` as a paper's table: a row a category and a column a group."""
    table = rows.assign(cell=written(rows)).pivot(index="category", columns="group", values="cell")
    table = table.loc[rows["category"].unique(), rows["group"].unique()].rename_axis(columns=None)
    return table.rename_axis("category" + " " * ("category" in table)).reset_index()


def numbers(base: alt.Chart) -> alt.Chart:
    """The column `written`, at the right end of each line of a chart."""
    text = base.mark_text(align="left", dx=8, fontSize=12)
    return text.encode(x=alt.value("width"), text="written:N", color=alt.value(NUMBER_INK))


def _styles(rows: pd.DataFrame, ink: str) -> tuple[list[str], dict]:
    methods = [method for method in _LOOKS if method in set(rows["method"])]
    legend = alt.Legend(orient="top", title=None, symbolOpacity=1) if methods != [CORRECTED] else None
    inks = alt.Scale(domain=methods, range=[_INKS.get(method, ink) for method in methods])
    looks = alt.Scale(domain=methods, range=[_LOOKS[method] for method in methods])
    return methods, {
        "color": alt.Color("method:N", scale=inks, legend=legend),
        "shape": alt.Shape("method:N", scale=looks, legend=legend),
    }


def _ink(rows: pd.DataFrame, variable: Variable) -> str:
    """The category's own colour, unless methods must be told apart."""
    alone = rows["category"].nunique() == 1 and rows["method"].nunique() == 1
    return colours.colours(variable)[rows["category"].iloc[0]] if alone else colours.PALETTE[0]


def dot_and_whisker(rows: pd.DataFrame, variable: Variable, along: str, title: str) -> alt.LayerChart:
    """Rows of `shares`, a line for each `group` or `category`, sorted by the first method's share.

    The thick whisker is the interval if open items are like the rest, and the thin one allows for any label.
    """
    rows = largest_groups(rows) if along == "group" else _largest_categories(rows)
    rows = rows.drop(columns="extra_codings").assign(written=written(rows))
    methods, style = _styles(rows, _ink(rows, variable))
    leading = rows[rows["method"].isin(methods[:1])].sort_values("share", ascending=False, kind="stable")
    base = alt.Chart(rows).encode(
        y=alt.Y(
            f"{along}:N", sort=leading[along].tolist(), title=None, axis=alt.Axis(labelLimit=260, grid=False)
        ),
        yOffset=alt.YOffset("method:N", sort=methods),
        color=style["color"],
        tooltip=_TIP,
    )
    axis = {
        "title": title,
        "axis": alt.Axis(format="%", grid=True, tickCount=8),
        "scale": alt.Scale(domainMin=0),
    }
    if along == "category" and methods == [CORRECTED]:
        base = base.encode(color=alt.Color("category:N", scale=colours.scale(variable), legend=None))
    thin = base.mark_rule(strokeWidth=1).encode(x=alt.X("low:Q", **axis), x2="high:Q")
    thick = base.transform_filter("isValid(datum.share)").mark_rule(strokeWidth=2.5)
    dots = base.mark_point(filled=True, size=70, opacity=1).encode(x="share:Q", shape=style["shape"])
    layers = alt.layer(thin, thick.encode(x="inner_low:Q", x2="inner_high:Q"), dots, numbers(base))
    return layers.properties(width=WIDTH, height=alt.Step(12 + 14 * len(methods), **{"for": "position"}))


def _time_axis(starts: pd.Series, period: str) -> alt.Axis:
    """Ticks at the starts of periods, a round number of them apart."""
    frequency, pattern, steps = _TICKS[period]
    every = pd.date_range(starts.min(), starts.max(), freq=frequency)
    least = -(-len(every) // MOST_TICKS)
    step = next((step for step in steps if step >= least), least)
    ticks = [alt.DateTime(year=day.year, month=day.month, date=day.day, utc=True) for day in every[::step]]
    return alt.Axis(values=ticks, format=pattern, labelFlush=False, labelOverlap="greedy")


def time_line(rows: pd.DataFrame, variable: Variable, title: str, period: str) -> alt.LayerChart:
    """Rows of `shares` for one category by period, with the interval as a band."""
    rows = (
        rows.drop(columns="extra_codings").assign(start=period_starts(rows["group"])).dropna(subset="start")
    )
    # A period without a label has limits of 0 and 1, which would flatten all the others.
    rows = largest_groups(rows, most=MOST_PERIODS)
    rows = rows.assign(**{limit: rows[limit].where(rows["share"].notna()) for limit in ("low", "high")})
    _, style = _styles(rows, _ink(rows, variable))
    when = alt.X(
        "start:T", title=None, scale=alt.Scale(type="utc", padding=20), axis=_time_axis(rows["start"], period)
    )
    base = alt.Chart(rows.assign(start=rows["start"].dt.strftime("%Y-%m-%d"))).encode(
        x=when, color=style["color"]
    )
    share = {"title": title, "axis": alt.Axis(format="%"), "scale": alt.Scale(domainMin=0)}
    band = base.mark_area(opacity=0.16).encode(y=alt.Y("low:Q", **share), y2="high:Q")
    dots = base.mark_point(filled=True, size=45, opacity=1).encode(
        y="share:Q", shape=style["shape"], tooltip=_TIP
    )
    layers = [band, base.mark_line().encode(y="share:Q"), dots]
    if len(rows) <= MOST_WRITTEN and rows["method"].nunique() == 1:
        text = base.mark_text(dy=-12, fontSize=11)
        layers.append(
            text.encode(y="share:Q", text=alt.Text("share:Q", format=".1%"), color=alt.value(NUMBER_INK))
        )
    return alt.layer(*layers).properties(width=WIDTH, height=380)


def by_group(rows: pd.DataFrame, variable: Variable, period: str | None) -> alt.LayerChart:
    """One category's rows of `shares`: a time line for periods, and dots for other groups."""
    title = f"Share of {rows['category'].iloc[0]}"
    return (
        time_line(rows, variable, title, period)
        if period
        else dot_and_whisker(rows, variable, "group", title)
    )


def left_out(rows: pd.DataFrame, period: str | None) -> str:
    """What `by_group` does not show of these rows."""
    groups, most = rows["group"].nunique(), MOST_PERIODS if period else MOST_GROUPS
    blank = rows.loc[(rows["method"] == CORRECTED) & rows["share"].isna(), "group"].nunique()
    cases = {
        f"The chart shows the {most:,} largest of {groups:,} groups; the table has them all.": groups > most,
        f"{blank:,} of {groups:,} groups lack a corrected share, since the sample has no label in them.": blank,
        "Items without a date are in the table only.": period and (rows["group"] == NO_DATE).any(),
    }
    return " ".join(sentence for sentence, holds in cases.items() if holds)
