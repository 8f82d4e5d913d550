from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--host", help="The address to listen on.  [default: 127.0.0.1, this computer alone]"),
        click.option("--port", type=click.IntRange(0, 65535), help="[default: 8501, or the next free one]"),
        click.option("--base-path", help="The sub-path under which a reverse proxy serves the app."),
        click.option(
            "--public-url",
            metavar="URL",
            help="The address at which other people reach the app, behind a tunnel or a proxy. Links carry it.",
        ),
        click.option("--browser/--no-browser", default=True, help="Whether to open the browser."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("place", metavar="[STUDY|WORKSPACE]", required=False, type=click.Path(path_type=Path))
@server_options
def serve(place: Path | None, **options: Any) -> None:
    """Serve a study, or a folder of studies (default: ~/Intercoder)."""
    from annotator.server import launch

    launch.serve(place, **options)
