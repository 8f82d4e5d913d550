from pathlib import Path

import click

from intercoder.cli.output import Ticker, note, study_argument

EXPORTS = ["items", "codings", "labels", "predictions", "history", "dataset", "replication"]


@click.command()
@study_argument
@click.argument("name", type=click.Choice(EXPORTS))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .csv, .tsv, .xlsx, .jsonl, .parquet or .dta file; a .zip for dataset and replication.",
)
@click.option("--variable", metavar="NAME", help="Only this variable. A dataset has the first by default.")
@click.option("--wide", is_flag=True, help="Codings with a column for each coder.")
@click.option("--verbatim", is_flag=True, help="CSV for R and pandas: no apostrophe before =, +, - and @.")
@click.option(
    "--anonymous/--names",
    default=None,
    help="Replace coders' names by numbers. On by default in a replication package only.",
)
def export(
    study_path: Path,
    name: str,
    output: Path,
    variable: str | None,
    wide: bool,
    verbatim: bool,
    anonymous: bool | None,
) -> None:
    """Write a study's data to a file, in the format of its extension."""
    from annotator.core.study import Study
    from annotator.transfer.exporting import export as exporting
    from annotator.transfer.exporting.tables import ExportOptions

    options = ExportOptions(
        variable, wide, name == "replication" if anonymous is None else anonymous, verbatim
    )
    with Study.open(study_path) as study:
        exporting.export(study, name, output, options, Ticker())
    note(f"Wrote {output}.")
