from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.classifier import TABLES
from intercoder.cli.output import format_option, print_rows, study_argument

COUNT = click.IntRange(min=1)
TERMS_IN_A_TABLE = 30


@click.command()
@study_argument
@click.option("--variable", metavar="NAME", help="Only this variable.")
@click.option("--show", type=click.Choice(TABLES), default="scores", help="Which table to print.")
@click.option("--contest", is_flag=True, help="Rank all classifiers; short for --show contest.")
@click.option(
    "--classifier",
    metavar="NAME",
    multiple=True,
    help="In place of the study's model; repeat it in a contest.",
)
@click.option("--group", metavar="COL", help="Keep items with the same value of this column in one fold.")
@click.option("--category", metavar="NAME", help="The category to set against the rest.")
@click.option("--rank", type=click.Choice(["weighted", "f1"]), default="weighted", help="A contest's score.")
@click.option(
    "--weights", type=float, nargs=3, default=(1, 1, 1), help="Of accuracy, sensitivity, specificity."
)
@click.option("--adopt", is_flag=True, help="Make the contest's winner the study's model.")
@click.option("--language", metavar="NAME", help="Of stop words and stems, such as german; or auto, or none.")
@click.option("--stop-words/--keep-stop-words", default=None, help="Drop stop words, or keep them.")
@click.option("--stem/--no-stem", default=None, help="Cut words to their stems.")
@click.option("--ngrams", type=click.IntRange(1, 5), help="The longest phrase counted, in words.")
@click.option("--tfidf/--counts", default=None, help="How terms are weighted.")
@click.option("--min-documents", type=COUNT, help="Drop terms that fewer items have.")
@click.option("--max-terms", type=COUNT, help="Keep only so many of the commonest terms.")
@format_option
def evaluate(study_path: Path, style: str, **options: Any) -> None:
    """Print the classifier's scores with 95% intervals, or a contest of classifiers."""
    with intercoder.open(study_path) as study:
        rows = study.evaluate(**options)
    if style == "table" and "reason" in rows:
        reasons = rows.pop("reason").unique()
        rows.attrs["notes"] += [f"Empty where undefined: {reason}" for reason in reasons if reason]
    if style == "table" and options["show"] == "terms":
        rows = rows[rows.groupby("variable").cumcount() < TERMS_IN_A_TABLE]
    print_rows(rows, style)
