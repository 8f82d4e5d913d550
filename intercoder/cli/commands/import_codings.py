from pathlib import Path
from typing import Any

import click

from intercoder.cli import receipts
from intercoder.cli.output import study_argument


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in value for value in values):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return dict(value.rsplit("=", 1) for value in values)


@click.command("import-codings")
@study_argument
@receipts.files_argument
@click.option(
    "--variable", metavar="NAME", help="The variable coded. A column of this name holds the labels."
)
@click.option(
    "--random-sample", is_flag=True, help="The coded items are a simple random sample of the study's."
)
@click.option(
    "--shape",
    type=click.Choice(
        ["long", "wide", "indicators", "by-coder", "coder-variable", "variable-coder", "pairs"]
    ),
    help="What the headings of the answers name: variables (long), coders (wide), categories (indicators), "
    "items (by-coder), or a coder and a variable. With pairs, each two columns are one variable.",
)
@click.option("--column", metavar="COL", multiple=True, help="A column with answers; repeat for each.")
@click.option("--id", metavar="COL", help="The column of item ids.")
@click.option("--text", metavar="COL", help='The column of texts; "" for none.')
@click.option("--coder-column", metavar="COL", help="The column that names the coder.")
@click.option("--variable-column", metavar="COL", help="The column that names each row's variable.")
@click.option(
    "--items-in",
    type=click.Choice(["rows", "questions", "inputs"]),
    help="Where a survey has its items: in its grids' rows or questions. For MTurk, in each input that is a text.",
)
@click.option(
    "--coder", metavar="NAME", help="Who coded a file that names nobody. The file's name by default."
)
@click.option(
    "--role",
    type=click.Choice(["lead", "expert", "crowd", "model"]),
    default="crowd",
    help="The role of new coders for whom the file has none.",
)
@click.option("--role-of", metavar="CODER=ROLE", multiple=True, callback=_pairs, help="One coder's role.")
@click.option("--map-coder", metavar="OLD=NEW", multiple=True, callback=_pairs, help="Rename a coder.")
@click.option(
    "--map-category",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Rename a category; OLD= reads it as no answer.",
)
@click.option("--add-categories", is_flag=True, help="Add categories that the codebook's variable lacks.")
@click.option(
    "--separator", metavar="SIGN", help='What stands between several answers in a cell; "" if nothing does.'
)
@click.option(
    "--order",
    metavar="LOW,…,HIGH",
    multiple=True,
    help="The categories of a scale, lowest first. This makes it ordinal.",
)
@click.option(
    "--repeated",
    type=click.Choice(["last", "combine"]),
    help="If a coder answers an item in several rows: the last counts, or each adds a category.",
)
@receipts.leave_out_option
@receipts.sheet_option
@receipts.header_option
@receipts.encoding_option
@receipts.left_out_option
def import_codings(study_path: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Add codings from a table or another tool's export, creating the study if it is absent."""
    receipts.run_import("import_codings", study_path, files, options)
