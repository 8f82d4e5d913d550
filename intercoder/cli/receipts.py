"""What the two import commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from intercoder.cli.output import printable

if TYPE_CHECKING:
    from annotator.transfer.importing.receipt import Receipt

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


def save_left_out(receipts: list["Receipt"], path: Path | None) -> None:
    if path:
        from annotator.files.writing import write_table
        from annotator.transfer.importing.receipt import left_out_table

        write_table(left_out_table(receipts), path)


def print_receipts(receipts: list["Receipt"]) -> None:
    for receipt in receipts:
        for line in (receipt.summary(), *(f"  {detail}" for detail in receipt.details())):
            click.echo(printable(line))
