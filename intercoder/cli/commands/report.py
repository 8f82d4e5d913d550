from pathlib import Path

import click

from intercoder.cli.output import Ticker, note, study_argument
from intercoder.cli.periods import period_option


@click.command()
@study_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .html file, or a .zip that also holds each table as CSV and LaTeX.",
)
@click.option(
    "--by",
    "column",
    metavar="COL",
    help="Give shares for each value of this column; by default the first that looks like groups.",
)
@period_option
@click.option(
    "--laws",
    "law_column",
    metavar="COL",
    help="Give ratios for each value of this column; by default `document`, if there is one.",
)
@click.option("--variable", "variable_name", metavar="NAME", help="The variable of the ratios.")
@click.option(
    "--category",
    metavar="NAME",
    help="The category of the ratios; by default the codebook's category of interest.",
)
@click.option("--names", is_flag=True, help="Show coders' names and worker ids in place of numbers.")
def report(
    study_path: Path,
    output: Path,
    column: str | None,
    period: str | None,
    law_column: str | None,
    variable_name: str | None,
    category: str | None,
    names: bool,
) -> None:
    """Write a self-contained HTML report: methods, agreement, model quality and findings."""
    from annotator.analysis.findings import laws
    from annotator.analysis.findings.grouping import Grouping, suggested_column
    from annotator.analysis.report.build import ReportOptions, archive, build_report
    from annotator.common.errors import UserError
    from annotator.core.study import Study
    from annotator.files.writing import replacing

    if output.suffix.lower() not in (".html", ".htm", ".zip"):
        raise UserError(
            "A report is written as .html, or as .zip with its tables; end the file's name in one."
        )
    with Study.open(study_path) as study, replacing(output) as file:
        grouping = Grouping(column or (None if period else suggested_column(study)), period)
        law_column = law_column or (
            laws.law_column(study) if category or variable_name else laws.named_column(study)
        )
        made = build_report(
            study, Ticker(), ReportOptions(grouping, law_column, variable_name, category, names)
        )
        file.write(archive(made) if output.suffix.lower() == ".zip" else made.html.encode())
    note(f"Wrote {output}.")
