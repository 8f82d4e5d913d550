from pathlib import Path
from typing import Any

import click

from intercoder.cli import receipts
from intercoder.cli.output import study_argument


@click.command("import")
@study_argument
@receipts.files_argument
@click.option("--text", metavar="COL", help="The column of texts. Proposed if not given.")
@click.option("--id", metavar="COL", help='The column of ids. Proposed if not given; "" makes new ids.')
@click.option(
    "--split",
    type=click.Choice(["documents", "paragraphs", "sentences", "provisions", "articles"]),
    help="Cut each text. By default a law is cut into provisions, and any other document is one item.",
)
@click.option(
    "--keep",
    metavar="PART",
    multiple=True,
    help="Also keep this part of a law: title, recitals, divisions, signatures, annexes or notes.",
)
@click.option("--show", metavar="COL", multiple=True, help="A column for coders to see; repeat for each.")
@receipts.leave_out_option
@receipts.sheet_option
@receipts.header_option
@receipts.encoding_option
@receipts.left_out_option
def import_items(study_path: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Add items from tables, platforms' downloads or documents, creating the study if it is absent."""
    receipts.run_import("import_", study_path, files, options)
