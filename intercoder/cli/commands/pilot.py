from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, note, print_rows, printable, study_argument


@click.group()
def pilot() -> None:
    """Try the codebook on fresh items before the main round."""


@pilot.command()
@study_argument
@click.option("--size", type=int, help="How many items. The default is 50, or a quarter of a small study.")
@click.option("--coder", multiple=True, help="A coder who takes part. Without it, everyone does.")
@click.option("--name", default="", help="The pilot's name. The default is its number.")
def start(study_path: Path, **options: Any) -> None:
    """End the current round and give the same fresh items to each coder."""
    with intercoder.open(study_path) as study:
        note(printable(study.pilot_start(**options)))


@pilot.command()
@study_argument
@click.option("--variable", help="The default is the codebook's first.")
@click.option("--name", help="The pilot's name. The default is the latest pilot.")
@format_option
def review(study_path: Path, style: str, **options: Any) -> None:
    """Print everyone's answers and notes on the items where the coders differ."""
    with intercoder.open(study_path) as study:
        print_rows(study.pilot_review(**options), style)


@pilot.command()
@study_argument
@click.option("--variable", help="The default is the codebook's first.")
@format_option
def agreement(study_path: Path, style: str, variable: str | None) -> None:
    """Print alpha round by round."""
    with intercoder.open(study_path) as study:
        print_rows(study.pilot_agreement(variable=variable), style)


@pilot.command()
@study_argument
def end(study_path: Path) -> None:
    """End the running pilot and start the main round."""
    with intercoder.open(study_path) as study:
        note(printable(study.pilot_end()))
