from pathlib import Path

import click

import intercoder
from intercoder.cli.output import study_argument


@click.command()
@study_argument
@click.argument("name")
@click.option("--role", type=click.Choice(["lead", "expert", "crowd"]), required=True)
@click.option(
    "--base-url",
    help="Where coders reach the server. The default is its public address, or http://localhost:8501.",
)
def invite(study_path: Path, name: str, role: str, base_url: str | None) -> None:
    """Print a coder's personal link. It replaces their earlier one."""
    with intercoder.open(study_path) as study:
        click.echo(study.invite(name, role=role, base_url=base_url))
