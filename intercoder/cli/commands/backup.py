from pathlib import Path

import click

import intercoder
from intercoder.cli.output import study_argument


@click.command()
@study_argument
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="A new file to write.")
@click.option("--snapshot", metavar="NAME", help="Keep it as a named, read-only snapshot.")
def backup(study_path: Path, output: Path | None, snapshot: str | None) -> None:
    """Copy a study, also while people code, and print where the copy is."""
    with intercoder.open(study_path) as study:
        click.echo(study.backup(output, snapshot=snapshot))
