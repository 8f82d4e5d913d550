from pathlib import Path

import click

import intercoder
from intercoder.cli.output import note, printable, study_argument


@click.command()
@study_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--template", help="Load a template: reputation or delegation.")
def codebook(study_path: Path, file: Path | None, template: str | None) -> None:
    """Load the codebook from a YAML file or a template; with neither, print it."""
    with intercoder.open(study_path) as study:
        book = study.codebook(file, template=template)
    for sentence in book.notes:
        note(printable(sentence))
    if not book.notes:
        click.echo(book.text, nl=False)
