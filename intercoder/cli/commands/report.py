from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import note, study_argument
from intercoder.cli.periods import period_option


@click.command()
@study_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .html file, or a .zip that also holds each table as CSV and LaTeX.",
)
@click.option(
    "--by",
    metavar="COL",
    help="Give shares for each value of this column; by default the first that looks like groups.",
)
@period_option
@click.option(
    "--laws",
    metavar="COL",
    help="Give ratios for each value of this column; by default `document`, if there is one.",
)
@click.option("--variable", metavar="NAME", help="The variable of the ratios.")
@click.option(
    "--category",
    metavar="NAME",
    help="The category of the ratios; by default the codebook's category of interest.",
)
@click.option("--names", is_flag=True, help="Show coders' names and worker ids in place of numbers.")
def report(study_path: Path, **options: Any) -> None:
    """Write a self-contained HTML report: methods, agreement, model quality and findings."""
    with intercoder.open(study_path) as study:
        note(f"Wrote {study.report(**options)}.")
