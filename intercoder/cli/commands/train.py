from pathlib import Path

import click

import intercoder
from intercoder.cli.output import note, study_argument


@click.command()
@study_argument
def train(study_path: Path) -> None:
    """Fit the study's model, predict every item and rank what to code next."""
    with intercoder.open(study_path) as study:
        rows = study.train()
    for row in rows.itertuples():
        click.echo(f"{row.variable}: learned from {row.labels:,} labels, predicted {row.predicted:,} items.")
    for sentence in rows.attrs["notes"]:
        note(sentence)
