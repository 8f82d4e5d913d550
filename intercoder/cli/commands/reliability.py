from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, study_argument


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
    print_rows(rows.drop(columns=hidden) if style == "table" else rows, style)
    if style == "table":
        for reason in rows["reason"][rows["reason"] != ""].unique():
            note(f"Empty where undefined: {reason}")
