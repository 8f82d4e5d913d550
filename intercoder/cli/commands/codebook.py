from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import note, printable, study_argument


@click.command()
@study_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--template", help="Load a template: stance, tone, topic, frames, relevance, reputation or delegation."
)
@click.option("--add", is_flag=True, help="Add the variables to the study's own, and retire none.")
@click.option("--variable", help="The variable that a spreadsheet's categories belong to.")
@click.option("--sheet", help="The sheet of a workbook to read.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Save it as .docx, .html or .yaml."
)
def codebook(study_path: Path, file: Path | None, **options: Any) -> None:
    """Load the codebook from a YAML file, a spreadsheet or a template; with none, print it."""
    with intercoder.open(study_path) as study:
        book = study.codebook(file, **options)
    for sentence in book.notes:
        note(printable(sentence))
    if not book.notes:
        click.echo(book.text, nl=False)
