from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument
from intercoder.cli.periods import period_option

READABLE = ["variable", "category", "group", "method", "share", "low", "high", "items", "labels", "note"]


@click.command()
@study_argument
@click.option("--by", metavar="COL", help="Also estimate for each value of this column.")
@period_option
@click.option("--variable", metavar="NAME", help="One variable, not all.")
@click.option("--difference", nargs=2, metavar="A B", help="Print group A's shares minus group B's.")
@click.option("--margin", type=float, help="Print how many more items this margin takes; 0.05 is ±5 points.")
@click.option("--category", metavar="NAME", help="With --margin: plan for this category alone.")
@click.option("--draw", is_flag=True, help="With --margin: draw those items and queue them.")
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each item's inclusion probability and predictions, for corrected regressions.",
)
@format_option
def estimate(study_path: Path, style: str, **options: Any) -> None:
    """Each category's share of the corpus and of its groups, with 95% intervals."""
    with intercoder.open(study_path) as study:
        rows = study.estimate(**options)
    print_rows(rows[READABLE] if style == "table" and "share" in rows else rows, style)
