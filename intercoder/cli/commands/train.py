from pathlib import Path

import click

from intercoder.cli.output import Ticker, note, study_argument


@click.command()
@study_argument
def train(study_path: Path) -> None:
    """Fit the study's model, predict every item and rank what to code next."""
    from annotator.core.study import Study
    from annotator.model.training import training

    with Study.open(study_path) as study:
        for name, found in training.train(study, Ticker()).items():
            if found.no_encoder:
                note(found.no_encoder)
            click.echo(
                f"{name}: learned from {found.labels:,} labels, predicted {len(found.probabilities):,} items."
            )
