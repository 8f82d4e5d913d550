from pathlib import Path

import click

import intercoder
from intercoder.cli.output import format_option, print_rows, study_argument


@click.command()
@study_argument
@click.option(
    "--set-aside", type=int, metavar="NUMBER", help="Undo this import. Its codings stay in the history."
)
@click.option(
    "--bring-back", type=int, metavar="NUMBER", help="Let an import that was set aside count again."
)
@format_option
def imports(study_path: Path, set_aside: int | None, bring_back: int | None, style: str) -> None:
    """List the imports of codings, set one aside or bring one back."""
    with intercoder.open(study_path) as study:
        print_rows(study.imports(set_aside=set_aside, bring_back=bring_back), style)
