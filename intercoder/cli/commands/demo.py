from typing import Any

import click

from intercoder.cli.commands import serve


@click.command()
@serve.server_options
def demo(**options: Any) -> None:
    """Open a sample study of made-up posts, with simulated coders."""
    from annotator.demo.study import sample_study
    from annotator.server import launch, workspace

    launch.serve(sample_study(workspace.default_folder()), **options)
