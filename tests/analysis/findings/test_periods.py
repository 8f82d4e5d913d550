import pandas as pd
import pytest

from annotator.analysis.findings.periods import period_names, period_starts
from annotator.common.errors import UserError


def named(values, period="day"):
    return period_names(pd.Series(values, dtype="str"), period, "date").fillna("").tolist()


@pytest.mark.parametrize(
    "written",
    [
        "2020-03-25",
        "2020-03-25 23:30:00",
        "2020-03-25T23:30:00-08:00",
        "2020-03-25T23:30:00.000Z",
        "2020/3/25",
        "20200325",
        "25.03.2020",
        "25/03/2020 10:15",
        "3/25/20 10:15 PM",
        "25 March 2020",
        "March 25, 2020",
        "25mar2020",
        "25-Mar-20",
        "Wed Mar 25 23:30:00 +0000 2020",
        "Wed, 25 Mar 2020 23:30:00 -1000",
    ],
)
def test_dates_as_programs_write_them(written):
    assert named([written]) == ["2020-03-25"]


def test_the_column_decides_between_day_and_month():
    assert named(["03/04/2020", "13/04/2020"]) == ["2020-04-03", "2020-04-13"]
    assert named(["03/04/2020", "04/13/2020"]) == ["2020-03-04", "2020-04-13"]
    assert named(["03/04/2020"], "year") == ["2020"]
    for values in (["03/04/2020"], ["13/04/2020", "04/13/2020"]):
        with pytest.raises(UserError, match="day or the month"):
            named(values)


def test_what_is_no_date_is_missing():
    assert named(["2020-01-31", "2020-02-29", "1957-03-25", "", "2020-02-30", "soon"], "month") == [
        *("2020-01", "2020-02", "1957-03", "", "", "")
    ]


def test_a_year_has_no_months():
    assert named(["1999", "2004.0"], "year") == ["1999", "2004"]
    with pytest.raises(UserError, match="name no month"):
        named(["1999", "2004"], "month")


@pytest.mark.parametrize(
    ("period", "name", "start"),
    [
        ("year", "2021", "2021-01-01"),
        ("quarter", "2021-Q3", "2021-07-01"),
        ("month", "2021-08", "2021-08-01"),
        ("week", "2021-07-26", "2021-07-26"),
    ],
)
def test_a_period_and_its_start(period, name, start):
    assert named(["2021-08-01"], period) == [name]
    assert period_starts(pd.Series([name, "(no date)"])).tolist() == [pd.Timestamp(start), pd.NaT]
