from pathlib import Path

import click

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
    import pandas as pd

    from annotator.core.study import Study
    from annotator.transfer.importing import undoing

    with Study.open(study_path) as study:
        changes = [
            (number, aside)
            for number, aside in ((set_aside, True), (bring_back, False))
            if number is not None
        ]
        if changes:
            with study.write():
                for number, aside in changes:
                    undoing.set_aside(study, number, aside)
        rows = [
            (each.number, each.source, each.codings, each.coders, "set aside" if each.aside else "counts")
            for each in undoing.imports(study)
        ]
    print_rows(pd.DataFrame(rows, columns=["number", "file", "codings", "coders", "state"]), style)
