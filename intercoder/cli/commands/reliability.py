from pathlib import Path

import click

from intercoder.cli.output import format_option, note, print_rows, study_argument


@click.command()
@study_argument
@click.option("--variable", "variable_name", metavar="NAME", help="Only this variable.")
@click.option("--coder", "names", metavar="NAME", multiple=True, help="Only these coders; repeat the option.")
@click.option(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval", "masi", "jaccard"]),
    help="Alpha's level of measurement; by default that of the variable's kind.",
)
@format_option
def reliability(
    study_path: Path, variable_name: str | None, names: tuple[str, ...], level: str | None, style: str
) -> None:
    """Print how far the coders agree: alpha and other statistics, with 95% intervals."""
    from annotator.analysis.agreement import reliability as agreement
    from annotator.analysis.agreement.scope import chosen_people
    from annotator.analysis.agreement.verdict import summary
    from annotator.core import codebook
    from annotator.core.study import Study

    with Study.open(study_path) as study:
        variables = (
            [codebook.variable(study, variable_name)] if variable_name else agreement.coded_variables(study)
        )
        coders = chosen_people(study, names)
        rows = agreement.report(study, variables or [codebook.variable(study)], coders, level)
        print_rows(rows.drop(columns="reason") if style == "table" else rows, style)
        for variable in variables:
            note(f"\n{variable.name}: {summary(study, variable, coders or 'all', level=level)}")
    if style == "table":
        for reason in rows["reason"][rows["reason"] != ""].unique():
            note(f"Empty where undefined: {reason}")
