from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument
from intercoder.cli.periods import period_option

READABLE = [
    "variable",
    "depth",
    "category",
    "group",
    "method",
    "share",
    "low",
    "high",
    "items",
    "labels",
    "note",
]


@click.command()
@study_argument
@click.option("--by", metavar="COL", help="Also estimate for each value of this column.")
@period_option
@click.option("--variable", metavar="NAME", help="One variable, not all.")
@click.option("--depth", type=int, help="For a code tree: one depth, not all. 1 gives the top codes.")
@click.option(
    "--applicable", is_flag=True, help="For a conditional variable: count only the items that it applies to."
)
@click.option("--difference", nargs=2, metavar="A B", help="Print group A's shares minus group B's.")
@click.option("--margin", type=float, help="Print how many more items this margin takes; 0.05 is ±5 points.")
@click.option("--more", type=int, metavar="N", help="Plan a draw of this many items instead.")
@click.option("--category", metavar="NAME", help="In a plan: plan for this category alone.")
@click.option(
    "--even", is_flag=True, help="In a plan: do not favour the items that the classifier is unsure of."
)
@click.option("--take-back", is_flag=True, help="Undo the part of the last draw that nobody has coded yet.")
@click.option("--draw", is_flag=True, help="In a plan: draw those items and queue them.")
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
    print_rows(rows.filter(READABLE) if style == "table" and "share" in rows else rows, style)
