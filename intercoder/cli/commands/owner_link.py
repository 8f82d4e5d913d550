from pathlib import Path

import click


@click.command("owner-link")
@click.argument("workspace", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
def owner_link(workspace: Path | None) -> None:
    """Print the link that signs you in as the owner of a server that is running."""
    from annotator.server.ownership import Ownership, default_folder

    click.echo(Ownership(workspace or default_folder()).link())
