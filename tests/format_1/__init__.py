"""A made-up study that release 0.1.0 wrote, and its exports. `write.py` says what it holds."""

import zipfile
from pathlib import Path


def unpack(folder):
    """Puts `format-1.db` and the folder `exports` in `folder`, and returns the study's path."""
    with zipfile.ZipFile(Path(__file__).with_name("study.zip")) as archive:
        archive.extractall(folder)
    return folder / "format-1.db"
