from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument


@click.command()
@study_argument
@click.option("--by", metavar="COL", help="The column that names the documents; by default `document`.")
@click.option("--variable", metavar="NAME", help="By default the first.")
@click.option("--category", metavar="NAME", help="One category, not all.")
@click.option("--depth", type=int, help="For a code tree: 1 gives the top codes.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Also write the table to a file."
)
@format_option
def documents(study_path: Path, style: str, **options: Any) -> None:
    """Each category's share of each document, such as a speech, an article or a law."""
    with intercoder.open(study_path) as study:
        print_rows(study.documents(**options), style)
