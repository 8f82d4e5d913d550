import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

import intercoder
from annotator.rollcall.choices import FORECASTERS, MODELS
from intercoder.cli.output import format_option, note, print_rows, study_argument

EXISTING = click.Path(exists=True, path_type=Path)
seed_option = click.option("--seed", type=click.IntRange(0, 2**24), help="[default: the study's, or 1]")


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--all-votes", is_flag=True, help="Keep votes on amendments and procedure too."),
        click.option("--bill-id", metavar="COL", help="A table's column of bill ids."),
        click.option("--outcome", metavar="COL", help="A table's column of outcomes."),
        click.option("--text", metavar="COL", help="A table's column of texts."),
    ):
        command = option(command)
    return command


@click.group()
def rollcall() -> None:
    """Predict from its text whether a bill passes."""


@rollcall.command("import")
@study_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING)
@reading_options
@format_option
def import_votes(study_path: Path, files: tuple[Path, ...], style: str, **options: Any) -> None:
    """Add votes and bill texts to a study, and list what was left out.

    A FILE is a table, a vote file (unitedstates/congress JSON or GovTrack XML), a bill, or a folder or zip.
    """
    from annotator.core.study import Study

    with Study.changing(study_path) as study:
        left_out = intercoder.Study(study).rollcall_import(files, **options)
    print_rows(left_out, style)


@rollcall.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING)
@click.option(
    "--model",
    multiple=True,
    type=click.Choice(MODELS),
    help="Repeatable. [default: all but ptcn-paper]",
)
@click.option("--balance", is_flag=True, help="As many passed votes as failed ones, drawn at random.")
@click.option("--folds", type=click.IntRange(2, 100), default=10, show_default=True)
@click.option(
    "--from-congress", type=int, metavar="N", help="Test each Congress from N on, trained on earlier ones."
)
@click.option(
    "--context", multiple=True, metavar="COL", help="Also measure what this column adds. Repeatable."
)
@click.option(
    "--curves", type=click.Path(dir_okay=False, path_type=Path), help="Save the training curves as a table."
)
@seed_option
@reading_options
@format_option
def evaluate(files: tuple[Path, ...], style: str, **options: Any) -> None:
    """Cross-validate models on the same folds. FILE is a study, or anything that `rollcall import` takes."""
    from annotator.files.writing import check_apart
    from annotator.rollcall.comparison import summarise

    check_apart(options["curves"], files)
    with _study_of(files, options) as study:
        folds = study.rollcall_evaluate(**options)
    print_rows(folds, style)
    if style == "table":
        click.echo()
        print_rows(summarise(folds), style)


@rollcall.command()
@click.argument("file", type=EXISTING)
@click.argument(
    "bills",
    metavar="BILL...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--model", type=click.Choice(FORECASTERS), default="default", show_default=True)
@click.option(
    "--base-rate",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="The share of such votes that pass. [default: that of FILE]",
)
@click.option("--chamber", metavar="NAME", help="Of the coming vote. [default: that of most votes in FILE]")
@click.option(
    "--requires", metavar="SHARE", help="The majority that it needs, such as 2/3. [default: likewise]"
)
@click.option("--passages", is_flag=True, help="Print every passage with its effect instead.")
@seed_option
@reading_options
@format_option
def score(file: Path, bills: tuple[Path, ...], style: str, **options: Any) -> None:
    """The chance that each BILL passes, by a model of the votes in FILE: a study, a table or a folder."""
    with _study_of((file,), options) as study:
        print_rows(study.rollcall_score(bills, **options), style)


@contextmanager
def _study_of(files: tuple[Path, ...], options: dict[str, Any]) -> Iterator[intercoder.Study]:
    """The study that is named, or a temporary one with the files' votes. Removes the options for reading them."""
    from annotator.rollcall.reading import names_a_study

    reading = {name: options.pop(name) for name in ("text", "outcome", "bill_id", "all_votes")}
    if names_a_study(files):
        with intercoder.open(files[0]) as study:
            yield study
        return
    with tempfile.TemporaryDirectory() as folder, intercoder.create(Path(folder, "votes.db")) as study:
        for sentence in study.rollcall_import(files, **reading).attrs["notes"][1:]:
            note(sentence)
        yield study
