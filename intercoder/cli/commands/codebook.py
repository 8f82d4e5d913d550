from pathlib import Path

import click

from intercoder.cli.output import note, study_argument


@click.command()
@study_argument
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--template", help="Load a template: reputation or delegation.")
def codebook(study_path: Path, file: Path | None, template: str | None) -> None:
    """Load the codebook from a YAML file or a template; with neither, print it."""
    from annotator.common.errors import UserError
    from annotator.core.codebook import current
    from annotator.core.codebook import file as codebook_file
    from annotator.core.study import Study

    if file and template:
        raise UserError("Give a file or --template, not both.")
    with Study.open(study_path) as study:
        before = current(study)
        if file:
            book = codebook_file.load_bytes(study, file.read_bytes(), file.name)
        elif template:
            book = codebook_file.load_template(study, template)
        else:
            return click.echo(codebook_file.to_text(before), nl=False)
    if retired := [v.name for v in before.asked if v.id not in {each.id for each in book.asked}]:
        note(
            f"Retired, with any codings kept: {', '.join(retired)}. A codebook that names them brings them back."
        )
    return note(f"The codebook is at version {book.version}: {', '.join(v.name for v in book.asked)}.")
