from pathlib import Path
from typing import Any

import click

from intercoder import classifier
from intercoder.cli.output import format_option, print_rows

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=FILE)
@click.option("--test", type=FILE, help="Labelled texts to score on; by default 30% of FILE.")
@click.option(
    "--learner",
    metavar="NAME",
    multiple=True,
    default=["default"],
    help="default, paper, or CLASSIFIER:STRATEGY such as svm:margin. Repeat it to compare.",
)
@click.option("--budget", type=click.IntRange(1), default=600, show_default=True, help="Labels to spend.")
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True, help="Runs of each.")
@click.option(
    "--random-share",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Of the labels, to go to a random sample; 0.25 in a live study.",
)
@click.option("--text", metavar="COL", help="The column of texts; by default text.")
@click.option("--label", metavar="COL", help="The column of labels; by default label.")
@click.option("--separator", metavar="SIGN", help="What parts the categories of a multi-label cell.")
@click.option(
    "--encoder", metavar="NAME", default="", help="A model's name or folder, or none for words alone."
)
@click.option("--machine", metavar="COL", multiple=True, help="A column of a machine's labels. Repeatable.")
@click.option("--context", metavar="COL", multiple=True, help="A column of neighbouring text. Repeatable.")
@click.option(
    "--column", metavar="COL", multiple=True, help="A column of other facts, such as party. Repeatable."
)
@click.option("--target", type=click.FloatRange(0, 1), help="Say how many labels reach this macro-F1.")
@format_option
def simulate(file: Path, style: str, **options: Any) -> None:
    """Replay a labelled file to see how many labels a learner needs."""
    print_rows(classifier.simulate(file, **options), style)
