from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import note, printable, study_argument


@click.command()
@study_argument
@click.option("--id", multiple=True, help="An item to send. Repeat it for more.")
@click.option(
    "--document", multiple=True, help="A document to send whole, in reading order. Repeat it for more."
)
@click.option(
    "--to", multiple=True, help="A coder who gets them all. Without it, items go to whoever codes next."
)
@click.option("--column", default="document", show_default=True, help="The column that names the documents.")
def send(study_path: Path, **options: Any) -> None:
    """Send chosen items or whole documents to coders."""
    with intercoder.open(study_path) as study:
        note(printable(study.send(**options)))
