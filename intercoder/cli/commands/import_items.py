from pathlib import Path
from typing import Any

import click

from intercoder.cli import receipts
from intercoder.cli.output import Ticker, study_argument


@click.command("import")
@study_argument
@receipts.files_argument
@click.option("--text", metavar="COL", help="The column of texts. Proposed if not given.")
@click.option("--id", metavar="COL", help='The column of ids. Proposed if not given; "" makes new ids.')
@click.option(
    "--split",
    type=click.Choice(["provisions", "articles", "sentences"]),
    help="Cut each text. Laws and other documents are cut into provisions by default.",
)
@click.option(
    "--keep",
    metavar="PART",
    multiple=True,
    help="Also keep this part of a law: title, recitals, divisions, signatures, annexes or notes.",
)
@receipts.sheet_option
@receipts.encoding_option
@receipts.left_out_option
def import_items(
    study_path: Path,
    files: tuple[Path, ...],
    keep: tuple[str, ...],
    left_out: Path | None,
    **options: Any,
) -> None:
    """Add items from tables, tweets or laws, creating the study if it is absent."""
    from annotator.core.study import Study
    from annotator.files.writing import check_apart
    from annotator.transfer.importing import items
    from annotator.transfer.importing.item_file import ItemOptions
    from annotator.transfer.importing.uploads import Uploads

    check_apart(left_out, [study_path, *files])
    uploads = Uploads(files)
    with Study.changing(study_path) as study:
        done = items.import_items(
            study, uploads.paths, ItemOptions(parts=("enacting", *keep), **options), Ticker()
        )
        receipts.save_left_out(done, left_out)
    receipts.print_receipts(done)
