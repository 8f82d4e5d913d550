from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import study_argument


@click.command()
@study_argument
@click.option(
    "--design", help="fewest-labels, one-sample, same-sample, experts-and-crowd, everything or custom."
)
@click.option("--sample", type=int, help="How many items the random sample has.")
@click.option("--coders", type=int, help="How many coders of either kind get each of them.")
@click.option("--experts", type=int, help="How many experts get each of them.")
@click.option("--crowd", type=int, help="How many assistants or crowd workers get each of them.")
@click.option("--overlap", type=float, help="The share of them that goes to a second coder.")
@click.option("--random-share", type=float, help="The share of random items; 1 if the classifier picks none.")
@click.option("--chosen-experts", type=int, help="How many experts get each item that the classifier picks.")
@click.option("--chosen-crowd", type=int, help="How many assistants or crowd workers get each of those.")
@click.option("--limit", type=int, help="The most items for one coder; 0 for no limit.")
def plan(study_path: Path, **options: Any) -> None:
    """Print who codes what, after changing it if any option is given."""
    with intercoder.open(study_path) as study:
        click.echo(study.plan(**options))
