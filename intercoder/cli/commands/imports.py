from pathlib import Path

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument


@click.command()
@study_argument
@click.option("--undo", metavar="NUMBER", help="Return the study to what it was without this import.")
@click.option("--set-aside", metavar="NUMBER", help="The same as --undo.")
@click.option("--bring-back", metavar="NUMBER", help="Let an import that was undone count again.")
@format_option
def imports(study_path: Path, style: str, **options: str | None) -> None:
    """List the imports, undo one or bring one back."""
    with intercoder.open(study_path) as study:
        print_rows(study.imports(**options), style)
