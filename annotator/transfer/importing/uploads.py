"""The files of one import on disk, where the readers want them: uploads saved, and packed tables unpacked."""

import re
import tempfile
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core.study import Study
from annotator.files import names
from annotator.files.cells import cell_text, frame_text
from annotator.files.packed import packed_tables
from annotator.transfer.importing.receipt import Receipt

Importer = Callable[[Study, Progress], list[Receipt]]
"""Stores what a preview showed."""

R = TypeVar("R")
MOST_REMEMBERED = 32


class Uploads:
    """`paths` are the files to read. Those made here are removed with this object."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="intercoder-", ignore_cleanup_errors=True)
        self.paths: list[Path] = []
        self._memory: dict[Hashable, Any] = {}
        for path in paths:
            self._take(path)

    def add(self, name: str, data: bytes | memoryview) -> None:
        self._take(self._save(name, [data]))

    def add_frame(self, frame: pd.DataFrame) -> None:
        """Take a DataFrame as a file, so that it is checked and accounted for like any other."""
        frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
        frame = frame.set_axis(names.tidy(map(str, frame.columns)), axis=1)
        ordered = frame.select_dtypes("category").apply(
            lambda column: column.cat.rename_categories(cell_text)
        )
        self.add("DataFrame.parquet", frame_text(frame).assign(**ordered).to_parquet(index=False))

    def _take(self, path: Path) -> None:
        if path.suffix.lower() not in (".zip", ".gz") or _holds_laws(path):
            self.paths.append(path)
        elif tables := [self._save(name, blocks) for name, blocks in packed_tables(path)]:
            self.paths += tables
        else:
            raise UserError(f"{path.name} holds neither tables nor laws; choose another file.")

    def _save(self, name: str, blocks: Iterable[bytes | memoryview]) -> Path:
        """Keep a file under its own name, less anything that could lead out of the folder."""
        safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).strip(". ").encode()[-200:].decode(errors="ignore")
        path = Path(tempfile.mkdtemp(dir=self._folder.name), safe or "upload")
        with path.open("wb") as file:
            file.writelines(blocks)
        return path

    def read(self, function: Callable[..., R], *arguments: Hashable) -> R:
        """`function(*arguments)`, kept so that each click on a preview does not read the files again."""
        key = (function, arguments)
        if key not in self._memory:
            self._memory[key] = function(*arguments)
            for oldest in list(self._memory)[:-MOST_REMEMBERED]:
                del self._memory[oldest]
        return self._memory[key]


def _holds_laws(path: Path) -> bool:
    from annotator.laws import is_law

    return is_law(path)
