from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.rollcall.choices import FORECASTERS, MODELS, ComparisonOptions
from intercoder.cli.output import Ticker, format_option, note, print_rows, study_argument

if TYPE_CHECKING:
    import pandas as pd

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
def import_votes(
    study_path: Path, files: tuple[Path, ...], style: str, all_votes: bool, **columns: str
) -> None:
    """Add votes and bill texts to a study, and list what was left out.

    A FILE is a table, a vote file (unitedstates/congress JSON or GovTrack XML), a bill, or a folder or zip.
    """
    from annotator.core.study import Study
    from annotator.rollcall.reading import VoteColumns, read_votes
    from annotator.rollcall.store import add_votes

    reading = read_votes(files, VoteColumns(**columns), all_votes, Ticker())
    print_rows(reading.left_out, style)
    votes = reading.checked()
    with Study.changing(study_path) as study:
        added = add_votes(study, votes, files)
    for line in (added, *reading.notes()):
        note(line)


@rollcall.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING)
@click.option(
    "--model",
    "models",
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
def evaluate(
    files: tuple[Path, ...],
    models: tuple[str, ...],
    balance: bool,
    folds: int,
    from_congress: int | None,
    context: tuple[str, ...],
    curves: Path | None,
    seed: int | None,
    style: str,
    **reading: Any,
) -> None:
    """Cross-validate models on the same folds. FILE is a study, or anything that `rollcall import` takes."""
    from annotator.files.writing import check_apart, write_table
    from annotator.rollcall.comparison import compare

    check_apart(curves, files)
    votes, seed, encoder = _votes(files, seed, **reading)
    found = compare(
        votes, ComparisonOptions(models, balance, folds, from_congress, context, seed, encoder), Ticker()
    )
    print_rows(found.folds, style)
    if style == "table":
        click.echo()
        print_rows(found.summary, style)
    for line in (*found.notes, *found.warnings):
        note(line)
    if curves:
        write_table(found.curves, curves)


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
@click.option("--passages", is_flag=True, help="Print every passage with its effect instead.")
@seed_option
@reading_options
@format_option
def score(
    file: Path,
    bills: tuple[Path, ...],
    model: str,
    base_rate: float | None,
    passages: bool,
    seed: int | None,
    style: str,
    **reading: Any,
) -> None:
    """The chance that each BILL passes, by a model of the votes in FILE: a study, a table or a folder."""
    from annotator.laws import law_text
    from annotator.rollcall import scoring

    votes, seed, encoder = _votes((file,), seed, **reading)
    found = scoring.score(
        votes, {str(bill): law_text(bill) for bill in bills}, model, seed, encoder, Ticker()
    )
    print_rows(found.passages() if passages else found.rows(base_rate), style)
    if style == "table" and not passages:
        click.echo()
        strongest = found.passages(strongest=5)
        print_rows(strongest.assign(passage=strongest["passage"].str[:90]), style)
    for line in found.warnings:
        note(line)


def _votes(
    files: tuple[Path, ...], seed: int | None, all_votes: bool, **columns: str
) -> tuple["pd.DataFrame", int, str]:
    """The votes of a study or of files, with the seed and the encoder to use."""
    from annotator.common.errors import UserError
    from annotator.core.study import Study
    from annotator.model.training.settings import ClassifierSettings
    from annotator.rollcall import store
    from annotator.rollcall.reading import VoteColumns, names_a_study, read_votes

    if not names_a_study(files):
        reading = read_votes(files, VoteColumns(**columns), all_votes, Ticker())
        votes = reading.checked()
        for line in reading.notes():
            note(line)
        return votes, ComparisonOptions.seed if seed is None else seed, ""
    with Study.open(files[0]) as study:
        if (votes := store.votes(study)).empty:
            raise UserError(f"{study.name} holds no votes; add them with `intercoder rollcall import`.")
        return votes, study.seed if seed is None else seed, study.load(ClassifierSettings).encoder
