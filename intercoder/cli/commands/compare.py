from pathlib import Path

import click

from intercoder.cli.output import Ticker, format_option, note, print_rows, study_argument

MOST_LISTED = 12


@click.command()
@study_argument
@click.option("--variable", "variable_name", metavar="NAME", help="By default the first.")
@click.option(
    "--draw",
    metavar="DRAW",
    help="random, active, imported...; by default the random sample if there is one.",
)
@click.option("--expert-rate", type=click.FloatRange(min=0), help="What one coding by an expert costs.")
@click.option("--crowd-rate", type=click.FloatRange(min=0), help="What one coding by a crowd coder costs.")
@click.option("--train", is_flag=True, help="Also train a classifier on each coder's or group's labels.")
@click.option("--category", metavar="NAME", help="The category that they learn; implies --train.")
@click.option("--learner", metavar="NAME", help="default, xgboost (the paper's), lasso...; implies --train.")
@click.option(
    "--repeats", type=click.IntRange(1, 30), default=3, show_default=True, help="Of 5-fold cross-validation."
)
@format_option
def compare(
    study_path: Path,
    variable_name: str | None,
    draw: str | None,
    expert_rate: float | None,
    crowd_rate: float | None,
    train: bool,
    category: str | None,
    learner: str | None,
    repeats: int,
    style: str,
) -> None:
    """Score the crowd and imported models against the experts."""
    from annotator.analysis.agreement import comparison, conclusion, experiment
    from annotator.analysis.agreement.comparison_rows import tidy
    from annotator.analysis.agreement.scope import scope
    from annotator.core import codebook
    from annotator.core.study import Study

    with Study.open(study_path) as study:
        variable = codebook.variable(study, variable_name)
        within = scope(study, variable, draw or comparison.default_draw(study, variable))
        trained = None
        if train or category or learner:
            trained = experiment.run(
                study, Ticker(), variable.name, within.draw, category, learner or "default", repeats
            )
        rows = tidy(study, variable, within.draw, (expert_rate, crowd_rate), trained)
        closing = conclusion.conclusion(study, variable, within.draw)
    if style == "table":
        if len(within.names()) > MOST_LISTED:
            rows = rows[~rows["role"].isin(["crowd", "expert"])]
            rows = rows[(rows["section"] != "classifier") | (rows["items"] > 0)]
            note("Single coders are left out of this table; --format csv lists them.")
        for section, part in rows[rows["section"] != "terms"].groupby("section", sort=False):
            click.echo(f"\n{section}")
            shown = part.drop(columns=["variable", "draw", "section"]).replace("", None)
            print_rows(shown.dropna(axis=1, how="all"), style)
        if trained:
            click.echo(f"\ntop terms ({trained.terms_learner})")
            print_rows(experiment.side_by_side(trained.terms), style)
    else:
        print_rows(rows, style)
    note(f"\n{closing}" + (f" {conclusion.of_experiment(trained)}" if trained else ""))
    if trained and trained.left_out:
        note(conclusion.left_out_of(trained))
    if len(within.rows):
        note(within.note)
