from pathlib import Path

import click

from intercoder.cli.output import Ticker, format_option, note, print_rows, study_argument
from intercoder.cli.periods import period_option


@click.command()
@study_argument
@click.option(
    "--topics",
    "counts",
    type=int,
    multiple=True,
    help="How many; 10 by default. Repeat it with --perplexity.",
)
@click.option("--category", metavar="NAME", help="Only the items coded or predicted as this category.")
@click.option(
    "--variable", "variable_name", metavar="NAME", help="The category's variable; by default the first."
)
@click.option("--coded", is_flag=True, help="With --category: leave predicted items out.")
@click.option("--by", "column", metavar="COL", help="Print the topics' shares for each value of this column.")
@period_option
@click.option("--perplexity", is_flag=True, help="Print held-out perplexity over a range of topic numbers.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write each item's topic weights."
)
@format_option
def topics(
    study_path: Path,
    counts: tuple[int, ...],
    category: str | None,
    variable_name: str | None,
    coded: bool,
    column: str | None,
    period: str | None,
    perplexity: bool,
    output: Path | None,
    style: str,
) -> None:
    """Find topics in the items by latent Dirichlet allocation."""
    from annotator.analysis.findings import topic_tables
    from annotator.analysis.findings.grouping import Grouping, grouped
    from annotator.analysis.findings.topics import USUAL_RANGE, TopicChoice, find_topics, perplexities
    from annotator.common.errors import UserError
    from annotator.core import codebook
    from annotator.core.study import Study
    from annotator.files.writing import write_table

    if perplexity and (output or column):
        raise UserError("--perplexity only compares numbers of topics; leave out --by and --output.")
    if (coded and not category) or (len(counts) > 1 and not perplexity):
        raise UserError("--coded needs --category, and several --topics need --perplexity.")
    with Study.open(study_path) as study:
        grouping = Grouping(column, period)
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
        among = int(codebook.variable(study, variable_name).value(category)) if category else None
        choice = TopicChoice(counts[0] if counts else 10, among, not coded)
        if perplexity:
            print_rows(perplexities(study, Ticker(), choice, sorted(set(counts)) or USUAL_RANGE), style)
            return
        found = find_topics(study, Ticker(), choice)
        if output:
            write_table(topic_tables.weight_table(study, found), output)
        print_rows(
            topic_tables.by_group(study, found, grouping) if column else topic_tables.overview(study, found),
            style,
        )
        note(f"Fitted on {len(found.weights):,} {choice.describe(study)}.")
