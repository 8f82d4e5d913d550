from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import note, study_argument

EXPORTS = [
    "items",
    "codings",
    "labels",
    "predictions",
    "history",
    "evidence",
    "machines",
    "dataset",
    "replication",
]


@click.command()
@study_argument
@click.argument("name", type=click.Choice(EXPORTS))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv, .xlsx, .jsonl, .parquet, .dta or .sav file; a .zip for dataset and replication.",
)
@click.option("--variable", metavar="NAME", help="Only this variable. A dataset has the first by default.")
@click.option("--wide", is_flag=True, help="Codings with a column for each coder.")
@click.option("--verbatim", is_flag=True, help="CSV for R and pandas: no apostrophe before =, +, - and @.")
@click.option(
    "--anonymous/--names",
    default=None,
    help="Replace coders' names by numbers. On by default in a replication package only.",
)
def export(study_path: Path, name: str, output: Path, **options: Any) -> None:
    """Write a study's data to a file, in the format of its extension."""
    with intercoder.open(study_path) as study:
        study.export(name, output, **options)
    note(f"Wrote {output}.")
