from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli import receipts
from intercoder.cli.output import note, study_argument


@click.command()
@study_argument
@receipts.files_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="A table, or a folder for Parquet parts.",
)
@click.option("--text", metavar="COL", help="The column of texts. Proposed if not given.")
@click.option("--id", metavar="COL", help="The column of ids. Proposed if not given.")
@click.option(
    "--split",
    type=click.Choice(["documents", "paragraphs", "sentences", "provisions", "articles"]),
    help="Cut each text.",
)
@receipts.sheet_option
@receipts.encoding_option
@click.option("--variable", metavar="NAME", help="Predict this one alone.")
@click.option("--cores", type=click.IntRange(1), help="How many local cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, and write Parquet parts.")
def predict(study_path: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Apply a study's classifier to new files of any size. The study does not change."""
    with intercoder.open(study_path) as study:
        rows = study.predict(files, **options)
    for sentence in rows.attrs["notes"]:
        note(sentence)
    output, texts, resumed = rows.iloc[0]
    earlier = f", {resumed:,} of them in an earlier run" if resumed else ""
    click.echo(f"Predicted {texts:,} texts{earlier}: {output}")
