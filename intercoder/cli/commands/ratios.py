from pathlib import Path

import click

from intercoder.cli.output import Ticker, format_option, note, print_rows, study_argument


@click.command()
@study_argument
@click.option("--by", "column", metavar="COL", help="The column that names the laws; by default `document`.")
@click.option("--variable", "variable_name", metavar="NAME", help="By default the first.")
@click.option("--category", metavar="NAME", help="One category, not all.")
@click.option(
    "--check", is_flag=True, help="Print r between coded and predicted ratios, holding out whole laws."
)
@format_option
def ratios(
    study_path: Path,
    column: str | None,
    variable_name: str | None,
    category: str | None,
    check: bool,
    style: str,
) -> None:
    """Coded, predicted and probabilistic delegation ratios for each law."""
    import pandas as pd

    from annotator.analysis.findings import law_check, laws, wording
    from annotator.analysis.findings.evidence import fitted_evidence
    from annotator.core import codebook, items
    from annotator.core.study import Study

    with Study.open(study_path) as study:
        variable, column = codebook.variable(study, variable_name), column or laws.law_column(study)
        items.position(study, column)  # A wrong column is refused before any model is fitted.
        basis = fitted_evidence(study, variable, Ticker())
        names = [variable.names[basis.column(category)]] if category else variable.names
        if check:
            found = law_check.check_laws(study, Ticker(), variable.name, column)
            tables = {name: found.correlations(name) for name in names}
            print_rows(pd.concat(tables, names=["category"]).reset_index(level=0), style)
            for name in names:
                note(found.sentence(name))
        else:
            print_rows(pd.concat([laws.law_ratios(study, basis, name, column) for name in names]), style)
            note(f"A law is a value of {column}. {wording.MODEL_BASED}")
