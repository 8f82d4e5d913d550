"""The option that cuts a column of dates into periods."""

import click

period_option = click.option(
    "--period", metavar="UNIT", help="Cut the dates in --by into periods: year, quarter, month, week or day."
)
