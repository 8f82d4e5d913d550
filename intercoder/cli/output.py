"""What commands share: the STUDY argument, `--format`, and printing.

Rows go to standard output, and all else to standard error.
"""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd

study_argument = click.argument(
    "study_path", metavar="STUDY", type=click.Path(dir_okay=False, path_type=Path)
)
format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "verbatim-csv", "json"]),
    default="table",
    help="How to print the rows.",
)


def note(message: str) -> None:
    click.echo(message, err=True)


def print_rows(rows: "pd.DataFrame", style: str) -> None:
    """The rows, then their notes. An undefined value is empty in a table and in CSV, and null in JSON."""
    if style.endswith("csv"):
        from annotator.files.writing import table_bytes

        click.echo(table_bytes(rows, "csv", verbatim=style != "csv").removeprefix(b"\xef\xbb\xbf"), nl=False)
    elif style == "json":
        click.echo(
            json.dumps(
                json.loads(rows.to_json(orient="records", double_precision=15)), indent=1, ensure_ascii=False
            )
        )
    elif len(rows):
        columns = [_printed(str(name), column) for name, column in rows.items()]
        click.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))
    for sentence in rows.attrs.get("notes", ()):
        note(printable(sentence))


def _printed(name: str, column: "pd.Series") -> list[str]:
    """A heading and its cells at one width: numbers to the right, words to the left."""
    spell = "{:.3f}".format if column.dtype.kind == "f" else str
    cells = [
        name,
        *(
            "" if gap else spell(cell)
            for cell, gap in zip(column.tolist(), column.isna().tolist(), strict=True)
        ),
    ]
    cells = [cell if cell.isprintable() else printable(cell) for cell in cells]
    width, align = max(map(len, cells)), str.rjust if column.dtype.kind in "fiu" else str.ljust
    return [align(cell, width) for cell in cells]


def printable(text: str) -> str:
    """A terminal would act on control characters in a user's text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
