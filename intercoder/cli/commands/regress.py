from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument


@click.command()
@study_argument
@click.option("--outcome", required=True, metavar="X", help="A column, COLUMN=VALUE or VARIABLE=CATEGORY.")
@click.option(
    "--predictor",
    required=True,
    multiple=True,
    metavar="X",
    help="The same; repeat it for each. date:month cuts dates into periods, and a*b adds an interaction.",
)
@click.argument("further", nargs=-1, metavar="[X]...")
@click.option("--family", type=click.Choice(["linear", "logit"]), default="linear", show_default=True)
@click.option("--cluster", metavar="COL", help="Cluster the standard errors by this column.")
@click.option(
    "--fixed", multiple=True, metavar="COL", help="Add a fixed effect for each value of this column."
)
@click.option(
    "--reference", multiple=True, metavar="COL=VALUE", help="Compare a predictor's other values with this."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the table: .tex for LaTeX, .rtf for Word, .html, or .csv and the other table formats.",
)
@click.option("--save/--no-save", default=None, help="Add this regression to the report, or take it out.")
@click.option(
    "--margin", type=float, help="Print how many more items it takes to know a coefficient to ± this."
)
@click.option(
    "--term", metavar="TERM", help="With --margin: the coefficient; by default the first predictor's."
)
@click.option("--even", is_flag=True, help="With --margin: give all items the same chance of being drawn.")
@click.option("--draw", is_flag=True, help="With --margin: draw those items and queue them.")
@format_option
def regress(
    study_path: Path, predictor: tuple[str, ...], further: tuple[str, ...], style: str, **options: Any
) -> None:
    """A linear or logit regression, corrected for the classifier's errors. Several predictors may follow one flag."""
    with intercoder.open(study_path) as study:
        rows = study.regress(predictor=predictor + further, **options)
    print_rows(rows.drop(columns="note", errors="ignore") if style == "table" else rows, style)
