from pathlib import Path

import click

from intercoder import backups
from intercoder.cli.output import format_option, note, print_rows, study_argument


@click.command()
@study_argument
@click.argument("backup", required=False, type=click.Path(dir_okay=False, path_type=Path))
@format_option
def restore(study_path: Path, backup: Path | None, style: str) -> None:
    """Put a backup in a study's place, keeping what it held. Without BACKUP, list the study's copies."""
    from annotator.transfer.backups import restoring

    if backup is None:
        print_rows(backups.backups(study_path), style)
        note("Nothing was changed. To go back to one of these, add its file to this command.")
        return
    before = backups.restore(study_path, backup)
    note(f"{study_path.name} is restored." + (f" What it held until now is in {before}" if before else ""))
    if before is None or before.suffix == restoring.DAMAGED:
        note("Its links are those of the backup's day: revoke again any that you have revoked since.")
