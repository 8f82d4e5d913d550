from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import note, study_argument


@click.command()
@study_argument
@click.option(
    "--context",
    metavar="COL",
    multiple=True,
    help='From now on, read this column as neighbouring text; "" for none.',
)
@click.option(
    "--column", metavar="COL", multiple=True, help='From now on, read this column of facts; "" for none.'
)
@click.option(
    "--encoder", metavar="NAME", help="From now on, use this model or folder; none for words alone."
)
@click.option("--classifier", metavar="NAME", help="From now on, use this classifier, such as fine-tuned.")
@click.option("--base-model", metavar="NAME", help="From now on, fine-tune this model or folder.")
def train(study_path: Path, **options: Any) -> None:
    """Fit the study's classifier, predict every item and rank what to code next."""
    with intercoder.open(study_path) as study:
        rows = study.train(**options)
    for row in rows.itertuples():
        click.echo(f"{row.variable}: learned from {row.labels:,} labels, predicted {row.predicted:,} items.")
    for sentence in rows.attrs["notes"]:
        note(sentence)
