"""A folder of numbered Parquet files, which an interrupted run can complete."""

import json
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.files.writing import replacing, write_table

RUN = "_run.json"  # Readers of Parquet folders pass over names that start with _ or a dot.
FINISHED = "_SUCCESS"


class Parts:
    def __init__(self, folder: Path, run: dict[str, str]) -> None:
        """`run` has a fingerprint of each thing that the rows depend on."""
        self.folder = folder
        if folder.is_file():
            raise UserError(f"{folder} is a file; name a new folder for the parts.")
        folder.mkdir(exist_ok=True)
        if (folder / RUN).is_file():
            earlier = json.loads((folder / RUN).read_text("utf-8"))
            if changed := [what for what in run if earlier.get(what) != run[what]]:
                raise UserError(
                    f"{folder} holds a run with other {' and '.join(changed)}; name a new folder."
                )
        elif any(not path.name.startswith(".") for path in folder.iterdir()):
            raise UserError(f"{folder} holds other files; name a new folder.")
        else:
            with replacing(folder / RUN) as file:
                file.write(json.dumps(run).encode())

    def _path(self, number: int) -> Path:
        return self.folder / f"part-{number:07}.parquet"

    def has(self, number: int) -> bool:
        return self._path(number).exists()

    def write(self, number: int, rows: pd.DataFrame) -> None:
        write_table(rows, self._path(number))

    def finish(self) -> None:
        (self.folder / FINISHED).touch()
