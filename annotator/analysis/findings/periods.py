"""A column of dates as periods, named so that they sort in order of time."""

import pandas as pd

from annotator.common.errors import UserError

PERIODS = ("year", "quarter", "month", "week", "day")
_YEAR_FIRST = r"^(?P<year>[12]\d{3})(?:\.0|[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?)(?:[T ].*)?)?)?$"
_COMPACT = r"^(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)$"
_YEAR_LAST = r"^(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)(?:[ ,].*)?$"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def period_names(values: pd.Series, period: str, column: str) -> pd.Series:
    """Each value's period, such as 2020-Q1; missing where it is no date. A week is named by its Monday.

    The day is the one written, whatever time zone follows it.
    """
    if period not in PERIODS:
        raise UserError(f"There is no period {period}; choose one of {', '.join(PERIODS)}.")
    parts = _parts(values, column, period == "year")
    needed = {"year": [], "quarter": ["month"], "month": ["month"]}.get(period, ["month", "day"])
    parts = parts.dropna(subset=["year", *needed]).fillna(1)
    days = pd.to_datetime(parts, errors="coerce").dropna()
    if len(days) * 2 < (values != "").sum() or days.empty:
        raise UserError(
            f"Most values of {column} name no {period}; choose a column of dates like 2020-03-31."
        )
    codes, distinct = pd.factorize(days)
    if period == "week":
        distinct = distinct - pd.to_timedelta(distinct.day_of_week, unit="D")
    names = distinct.strftime({"year": "%Y", "quarter": "%Y-Q", "month": "%Y-%m"}.get(period, "%Y-%m-%d"))
    if period == "quarter":
        names = names + distinct.quarter.astype(str)
    return pd.Series(names[codes], index=days.index).reindex(values.index)


def period_starts(names: pd.Series) -> pd.Series:
    """The first day of each period of `period_names`; missing for any other name."""
    months = names.str.replace(r"-Q([1-4])$", lambda found: f"-{int(found[1]) * 3 - 2:02}", regex=True)
    return pd.to_datetime(months, format="ISO8601", errors="coerce")


def _parts(values: pd.Series, column: str, year_alone: bool) -> pd.DataFrame:
    """The columns year, month and day, as numbers."""
    found = []
    for read in (_year_first, _compact, lambda rest: _year_last(rest, column, year_alone), _worded):
        found.append(read(values).astype(float).dropna(subset="year"))
        values = values.drop(found[-1].index)
    return pd.concat(found)[["year", "month", "day"]]


def _year_first(values: pd.Series) -> pd.DataFrame:
    return values.str.extract(_YEAR_FIRST)


def _compact(values: pd.Series) -> pd.DataFrame:
    return values.str.extract(_COMPACT)


def _year_last(values: pd.Series, column: str, year_alone: bool) -> pd.DataFrame:
    """The whole column decides whether the day or the month comes first."""
    found = values.str.extract(_YEAR_LAST).dropna()
    first, second, year = (found[name].astype(int) for name in ("first", "second", "year"))
    day_first, month_first = (first > 12).any() or (found["mark"] == ".").any(), (second > 12).any()
    if day_first == month_first and (first != second).any() and not year_alone:
        raise UserError(
            f"The dates in {column}, such as {values[found.index[0]]}, do not show whether the day or the "
            "month comes first; write them like 2020-03-31."
        )
    day, month = (first, second) if day_first else (second, first)
    return pd.DataFrame({"year": _with_century(year), "month": month, "day": day})


def _with_century(year: pd.Series) -> pd.Series:
    """Two digits are read as spreadsheets read them: 30 to 99 as last century."""
    return year.mask(year < 30, year + 2000).mask(year.between(30, 99), year + 1900)


def _worded(values: pd.Series) -> pd.DataFrame:
    """Dates with an English month, as in 3 March 2020, Stata's 03mar2020, Excel's 3-Mar-20 and Twitter's own."""
    text = values.str.lower().str.replace(r"\d\d?:\d\d\S*|\s[+-]\d{4}\b", " ", regex=True)
    month = text.str.extract(f"({'|'.join(_MONTHS)})")[0].map(dict(zip(_MONTHS, range(1, 13), strict=True)))
    long, short = (
        text.str.extract(r"(?:^|\D)([12]\d{3})(?:\D|$)")[0],
        text.str.extract(r"^\d\d?-\w+-(\d\d)\b")[0],
    )
    year = _with_century(long.fillna(short).astype(float)).where(month.notna())
    return pd.DataFrame(
        {"year": year, "month": month, "day": text.str.extract(r"(?:^|\D)(\d\d?)(?:\D|$)")[0]}
    )
