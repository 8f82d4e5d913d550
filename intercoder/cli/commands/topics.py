from pathlib import Path
from typing import Any

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument
from intercoder.cli.periods import period_option


@click.command()
@study_argument
@click.option(
    "--topics",
    type=int,
    multiple=True,
    help="How many; 10 by default. Repeat it with --perplexity.",
)
@click.option("--category", metavar="NAME", help="Only the items coded or predicted as this category.")
@click.option("--variable", metavar="NAME", help="The category's variable; by default the first.")
@click.option("--coded", is_flag=True, help="With --category: leave predicted items out.")
@click.option("--by", metavar="COL", help="Print the topics' shares for each value of this column.")
@period_option
@click.option("--perplexity", is_flag=True, help="Print held-out perplexity over a range of topic numbers.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write each item's topic weights."
)
@format_option
def topics(study_path: Path, style: str, **options: Any) -> None:
    """Find topics in the items by latent Dirichlet allocation."""
    with intercoder.open(study_path) as study:
        print_rows(study.topics(**options), style)
