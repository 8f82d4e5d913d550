from pathlib import Path
from typing import Any

import click

from intercoder.cli import receipts
from intercoder.cli.output import Ticker, note, study_argument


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
@click.option("--split", type=click.Choice(["provisions", "articles", "sentences"]), help="Cut each text.")
@receipts.sheet_option
@receipts.encoding_option
@click.option("--variable", metavar="NAME", help="Predict this one alone.")
@click.option("--cores", type=click.IntRange(1), help="How many local cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, and write Parquet parts.")
def predict(
    study_path: Path,
    files: tuple[Path, ...],
    output: Path,
    variable: str | None,
    cores: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Apply a study's model to new files of any size. The study does not change."""
    from annotator.core.study import Study
    from annotator.transfer.importing.item_file import ItemOptions
    from annotator.transfer.new_texts.files import predict_files

    with Study.open(study_path) as study:
        done = predict_files(
            study, files, output, ItemOptions(any_size=True, **options), variable, scheduler, cores, Ticker()
        )
    for receipt in done.receipts:
        for detail in receipt.details():
            note(f"{receipt.source}: {detail}")
    if done.no_encoder:
        note(done.no_encoder)
    if done.dropped_columns:
        note(
            f"Not copied to the output, as the first rows lack them: {', '.join(sorted(done.dropped_columns))}."
        )
    resumed = f", {done.resumed:,} of them in an earlier run" if done.resumed else ""
    click.echo(f"Predicted {done.texts:,} texts{resumed}: {output}")
