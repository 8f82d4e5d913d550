"""What the two import commands share."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import printable

files_argument = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
sheet_option = click.option(
    "--sheet", metavar="NAME", help="A workbook's sheet, a data frame in an R file, or a list in a JSON file."
)
header_option = click.option(
    "--header-rows",
    type=click.IntRange(0, 2),
    help="How many rows of column names there are, if they are misread.",
)
leave_out_option = click.option(
    "--leave-out", metavar="COL", multiple=True, help="A column that is not to be stored; repeat for each."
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
    from annotator.files.ambiguity import AmbiguousFile
    from annotator.files.writing import check_apart

    check_apart(options["left_out"], [study_path])
    try:
        with (Study.open if study_path.exists() else Study.creating)(study_path) as study:
            receipts = getattr(intercoder.Study(study), method)(files, **options)
    except AmbiguousFile as question:
        lines = [printable(str(question))]
        for reading in question.readings:
            command = _command([study_path, *files], options | dict(reading.options))
            lines += ["", f"{printable(reading.description)}:", f"  {printable(command)}"]
        raise click.ClickException("\n".join(lines)) from question
    for receipt in receipts:
        for line in repr(receipt).split("\n"):
            click.echo(printable(line))


def _command(paths: list[Path], options: dict[str, Any]) -> str:
    """The running command with these options, as it would be typed."""
    command = click.get_current_context().command
    words = ["intercoder", command.name or "", *map(str, paths)]
    for option in command.params:
        value = options.get(option.name or "")
        if not isinstance(option, click.Option) or value is None or value is False or value == option.default:
            continue
        if isinstance(value, Mapping):
            value = tuple(f"{old}={new}" for old, new in value.items())
        for each in value if isinstance(value, tuple) else [value]:
            words += [option.opts[0]] + [str(each).replace("\n", "\\n")] * (each is not True)
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
