"""The files of one import on disk, where the readers want them: uploads saved, and folders and archives opened."""

import re
import tempfile
from collections.abc import Callable, Collection, Hashable, Iterable
from pathlib import Path, PurePath
from typing import Any, TypeVar

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core.study import Study
from annotator.files import names, packed, tables
from annotator.files.cells import cell_text, frame_text
from annotator.transfer.importing.receipt import Receipt

Importer = Callable[[Study, Progress], list[Receipt]]
"""Stores what a preview showed."""

R = TypeVar("R")
MOST_REMEMBERED = 16
_DOCUMENTS = (".txt", ".pdf", ".docx", ".html", ".htm", ".xml", ".md", ".rtf", ".zip")


class Uploads:
    """`paths` are the files to read. Those made here are removed with this object.

    A folder or a zip of documents stays one path, since the documents' reader opens it. With `tables_only`,
    as for codings, its tables are taken whatever else it holds.
    """

    def __init__(self, paths: Iterable[Path] = (), tables_only: bool = False) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="intercoder-", ignore_cleanup_errors=True)
        self._tables_only = tables_only
        self.paths: list[Path] = []
        self.left_out: list[str] = []  # the other files in folders and archives of tables
        self._memory: dict[Hashable, Any] = {}
        for path in paths:
            self._take(path)

    def add(self, name: str, data: bytes | memoryview) -> None:
        self._take(self._save(self._new_folder("file"), PurePath(name), [data]))

    def add_frame(self, frame: pd.DataFrame) -> None:
        """Take a DataFrame as a file, so that it is checked and accounted for like any other."""
        frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
        frame = frame.set_axis(names.tidy(map(str, frame.columns)), axis=1)
        scales = {
            name: column.cat.rename_categories(cell_text)
            for name, column in frame.select_dtypes("category").items()
        }
        self.add("DataFrame.parquet", frame_text(frame).assign(**scales).to_parquet(index=False))

    def noted(self, receipts: list[Receipt]) -> list[Receipt]:
        """The receipts, with a word on the files that were no tables."""
        if self.left_out and receipts:
            receipts[0].notes.append(f"Files left out, as they are no tables: {names.listed(self.left_out)}.")
        return receipts

    def read(self, function: Callable[..., R], *arguments: Hashable) -> R:
        """`function(*arguments)`, kept so that each click on a preview does not read the files again."""
        return self.remember((function, arguments), lambda: function(*arguments))

    def remember(self, key: Hashable, compute: Callable[[], R]) -> R:
        if key not in self._memory:
            self._memory[key] = compute()
            for oldest in list(self._memory)[:-MOST_REMEMBERED]:
                del self._memory[oldest]
        return self._memory[key]

    def _take(self, path: Path) -> None:
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file() and not _is_hidden(file.relative_to(path))
            ]
            documents = [file for file in inside if file.suffix.lower() in _DOCUMENTS]
            self._take_tables(path, inside, len(documents), documents[:1])
        elif path.suffix.lower() in packed.EXTENSIONS:
            self._unpack(path)
        else:
            self.paths.append(path)

    def _unpack(self, path: Path) -> None:
        folder = self._new_folder(path.stem)
        members = [name for name, _ in packed.packed_files(path) if not _is_hidden(name)]
        documents = (
            [name for name in members if name.suffix.lower() in _DOCUMENTS]
            if path.suffix.lower() == ".zip"
            else []
        )

        def saved(wanted: Collection[PurePath]) -> list[Path]:
            return [
                self._save(folder, name, blocks)
                for name, blocks in packed.packed_files(path)
                if name in wanted
            ]

        sample = saved(set(documents[:1]))
        if self._holds_documents(members, len(documents), sample) and _is_law(path):
            self.paths.append(path)
        else:
            readable = {
                name
                for name in members
                if name.suffix.lower() in (*tables.EXTENSIONS, *tables.DOWNLOAD_EXTENSIONS)
            }
            self.left_out += [name.name for name in members if name not in readable]
            self._take_tables(path, saved(readable), 0, [])

    def _holds_documents(self, inside: Iterable[PurePath], documents: int, sample: list[Path]) -> bool:
        held = sum(name.suffix.lower() in set(tables.EXTENSIONS) - {".txt"} for name in inside)
        return (
            not self._tables_only and documents >= max(held, 1) and not any(map(tables.is_download, sample))
        )

    def _take_tables(self, path: Path, inside: list[Path], documents: int, sample: list[Path]) -> None:
        if self._holds_documents(inside, documents, sample):
            self.paths.append(path)
            return
        found = [file for file in inside if _is_table(file, alone=len(inside) == 1)]
        if not found:
            raise UserError(f"{path.name} holds neither tables nor documents; choose another file.")
        self.paths += found
        self.left_out += [file.name for file in inside if file not in found]

    def _new_folder(self, name: str) -> Path:
        """Files of one name are told apart by their folders: an archive's name, or else a number."""
        taken = [each.name for each in Path(self._folder.name).iterdir()]
        folder = Path(self._folder.name, names.distinct([_safe(name)], taken)[0])
        folder.mkdir()
        return folder

    def _save(self, folder: Path, name: PurePath, blocks: Iterable[bytes | memoryview]) -> Path:
        path = folder.joinpath(*map(_safe, name.parts[-3:]))
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(blocks)
        return path


def _safe(name: str) -> str:
    """A name less anything that could lead out of the folder."""
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).strip(". ")
    return safe.encode()[-200:].decode(errors="ignore") or "upload"


def _is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in name.parts)


def _is_table(file: Path, alone: bool) -> bool:
    if file.suffix.lower() not in tables.EXTENSIONS:
        return tables.is_download(file)
    return alone or bool(file.stat().st_size) and not tables.holds_prose(file)


def _is_law(path: Path) -> bool:
    from annotator.laws import is_law

    return is_law(path)
