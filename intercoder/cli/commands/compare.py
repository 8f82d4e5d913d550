from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, printable, study_argument

MOST_LISTED = 12


@click.command()
@study_argument
@click.option("--variable", metavar="NAME", help="By default the first.")
@click.option(
    "--draw",
    metavar="DRAW",
    help="random, active, imported...; by default the random sample if there is one.",
)
@click.option("--by", metavar="COL", help="Also break errors down by this column of the items.")
@click.option(
    "--epsilon",
    type=float,
    metavar="E",
    help="The alt-test's allowance: 0.2 against experts, 0.1 against a crowd.",
)
@click.option(
    "--level", metavar="LEVEL", help="The alt-test's level of measurement; by default the variable's."
)
@click.option("--expert-rate", type=click.FloatRange(min=0), help="What one coding by an expert costs.")
@click.option("--crowd-rate", type=click.FloatRange(min=0), help="What one coding by a non-expert costs.")
@click.option("--train", is_flag=True, help="Also train a classifier on each coder's or group's labels.")
@click.option("--category", metavar="NAME", help="The category that they learn; implies --train.")
@click.option("--learner", metavar="NAME", help="default, xgboost (the paper's), lasso...; implies --train.")
@click.option(
    "--repeats", type=click.IntRange(1, 30), default=3, show_default=True, help="Of 5-fold cross-validation."
)
@format_option
def compare(study_path: Path, style: str, **options: Any) -> None:
    """Score non-experts and LLMs against the experts."""
    with intercoder.open(study_path) as study:
        rows = study.compare(**options)
    if style != "table":
        print_rows(rows, style)
        return
    notes, rows.attrs = rows.attrs["notes"], {}
    singles = rows["role"].isin(["crowd", "expert"]) & (rows["section"] == "against-experts")
    if rows.loc[singles, "coder"].nunique() > MOST_LISTED:
        rows = rows[~singles & ((rows["section"] != "classifier") | (rows["items"] > 0))]
        note("Single coders are left out of this table; --format csv lists them.")
    for section, part in rows.groupby("section", sort=False):
        click.echo(f"\n{section}")
        shown = part.drop(columns=["variable", "draw", "section"]).replace("", None)
        print_rows(shown.dropna(axis=1, how="all"), style)
    note("\n" + "\n".join(map(printable, notes)))
