from pathlib import Path
from typing import TYPE_CHECKING

import click

from intercoder.cli.output import Ticker, format_option, note, print_rows, study_argument
from intercoder.cli.periods import period_option

if TYPE_CHECKING:
    from annotator.analysis.findings.evidence import VariableEvidence
    from annotator.core.study import Study

READABLE = ["variable", "category", "group", "method", "share", "low", "high", "items", "labels", "note"]


@click.command()
@study_argument
@click.option("--by", "column", metavar="COL", help="Also estimate for each value of this column.")
@period_option
@click.option("--variable", "variable_name", metavar="NAME", help="One variable, not all.")
@click.option("--difference", "pair", nargs=2, metavar="A B", help="Print group A's shares minus group B's.")
@click.option("--margin", type=float, help="Print how many more items this margin takes; 0.05 is ±5 points.")
@click.option("--category", metavar="NAME", help="With --margin: plan for this category alone.")
@click.option("--draw", is_flag=True, help="With --margin: draw those items and queue them.")
@click.option(
    "--export",
    "target",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each item's inclusion probability and predictions, for corrected regressions.",
)
@format_option
def estimate(
    study_path: Path,
    column: str | None,
    period: str | None,
    variable_name: str | None,
    pair: tuple[str, str] | None,
    margin: float | None,
    category: str | None,
    draw: bool,
    target: Path | None,
    style: str,
) -> None:
    """Each category's share of the corpus and of its groups, with 95% intervals."""
    import pandas as pd

    from annotator.analysis.findings import shares, wording
    from annotator.analysis.findings.evidence import fitted_evidence
    from annotator.analysis.findings.grouping import Grouping, grouped
    from annotator.common.errors import UserError
    from annotator.core import codebook
    from annotator.core.study import Study

    if margin is None and (draw or category):
        raise UserError("--draw and --category belong to a plan; add --margin 0.05 or another margin.")
    if margin is not None and (period or pair):
        raise UserError("A plan is for the corpus or a column's values; leave out --period and --difference.")
    with Study.open(study_path) as study:
        grouping, first = Grouping(column, period), codebook.variable(study, variable_name)
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
        alone = variable_name or margin is not None or target
        variables = [first] if alone else codebook.current(study).asked or [first]
        bases = [fitted_evidence(study, variable, Ticker()) for variable in variables]
        if target:
            _export(study, bases[0], target)
        if margin is not None:
            _plan(study, bases[0], column, margin, category, draw, style)
            return
        if pair:
            rows = pd.concat([shares.differences(study, basis, grouping, *pair) for basis in bases])
        else:
            rows = pd.concat([shares.with_corpus(study, basis, grouping) for basis in bases])
        print_rows(rows[READABLE] if style == "table" and not pair else rows, style)
        for basis in bases:
            resting = [wording.rests_on(basis)] if shares.item_counts(basis).labels else []
            for sentence in filter(
                None, [*resting, wording.worth(shares.shares(study, basis)), *wording.cautions(basis)]
            ):
                note(f"{basis.variable.name}: {sentence}")
        if not shares.item_counts(bases[0]).sampled:
            note("Draw a sample on the Findings page, or with --margin 0.05 --draw.")


def _export(study: "Study", basis: "VariableEvidence", target: Path) -> None:
    from annotator.analysis.findings.regression_export import regression_table
    from annotator.files.writing import write_table

    write_table(regression_table(study, basis), target)
    note(f"Wrote {len(basis.items):,} items of {basis.variable.name} to {target}.")


def _plan(
    study: "Study",
    basis: "VariableEvidence",
    column: str | None,
    margin: float,
    category: str | None,
    draw: bool,
    style: str,
) -> None:
    from annotator.analysis.findings import planning

    rows = planning.plan(study, basis, column, margin, category)
    print_rows(rows, style)
    if draw:
        note(f"Drew and queued {planning.draw_plan(study, basis, column, margin, category):,} items.")
    else:
        note(f"{basis.variable.name}: about {rows['more'].sum():,} more items; --draw queues them.")
