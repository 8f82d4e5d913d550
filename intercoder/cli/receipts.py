"""What the two import commands share."""

from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import printable

files_argument = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
sheet_option = click.option(
    "--sheet", metavar="NAME", help="A workbook's sheet, or a data frame in an R file."
)
encoding_option = click.option("--encoding", metavar="NAME", help="A text file's encoding, if it is misread.")
left_out_option = click.option(
    "--left-out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the rows left out, with reasons, to this table.",
)


def run_import(method: str, study_path: Path, files: tuple[Path, ...], options: dict[str, Any]) -> None:
    """Call a study's method and print its receipts. A new study's file appears only if the import succeeds."""
    from annotator.core.study import Study
    from annotator.files.writing import check_apart

    check_apart(options["left_out"], [study_path])
    with (Study.open if study_path.exists() else Study.creating)(study_path) as study:
        receipts = getattr(intercoder.Study(study), method)(files, **options)
    for receipt in receipts:
        for line in repr(receipt).split("\n"):
            click.echo(printable(line))
