from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, study_argument

MOST_LISTED = 40


@click.command()
@study_argument
@click.option("--variable", metavar="NAME", help="Only this variable.")
@click.option("--coder", metavar="NAME", multiple=True, help="Only these coders; repeat the option.")
@click.option(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval", "ratio", "masi", "jaccard"]),
    help="Alpha's level of measurement; by default that of the variable's kind.",
)
@format_option
def reliability(study_path: Path, style: str, **options: Any) -> None:
    """Print how far the coders agree: alpha and other statistics, with 95% intervals."""
    with intercoder.open(study_path) as study:
        rows = study.reliability(**options)
    hidden = ["reason", "depth"] if (rows["depth"] == 1).all() else ["reason"]
    if style != "table":
        print_rows(rows, style)
        return
    if shortened := rows.groupby(["variable", "category"]).ngroups > MOST_LISTED:
        rows = rows[rows["category"] == ""]
    print_rows(rows.drop(columns=hidden), style)
    if shortened:
        note("Single categories are left out of this table; --format csv lists them.")
    for reason in rows["reason"][rows["reason"] != ""].unique():
        note(f"Empty where undefined: {reason}")
