from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument


@click.command()
@study_argument
@click.option("--by", metavar="COL", help="The column that names the laws; by default `document`.")
@click.option("--variable", metavar="NAME", help="By default the first.")
@click.option("--category", metavar="NAME", help="One category, not all.")
@click.option(
    "--check", is_flag=True, help="Print r between coded and predicted ratios, holding out whole laws."
)
@format_option
def ratios(study_path: Path, style: str, **options: Any) -> None:
    """Coded, predicted and probabilistic delegation ratios for each law."""
    with intercoder.open(study_path) as study:
        print_rows(study.ratios(**options), style)
