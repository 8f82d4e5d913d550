"""Importing texts and codings, and exporting tables."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method

if TYPE_CHECKING:
    import pandas as pd

    from annotator.transfer.importing.receipt import Receipt
    from annotator.transfer.importing.uploads import Uploads

Sources: TypeAlias = "FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame]"
Names: TypeAlias = str | Sequence[str]


class TextMethods(StudyBase):
    def add_items(self, frame: "pd.DataFrame", **options: Any) -> "Receipt":
        """Add a DataFrame's rows as items. Say `text=` and `id=` where its columns have other names."""
        return self.import_(frame, **options)[0]

    def add_codings(self, frame: "pd.DataFrame", **options: Any) -> "Receipt":
        """Add a DataFrame of codings, such as item_id, coder, label and role, with `import_codings`' options."""
        return self.import_codings(frame, **options)[0]

    @study_method
    def import_(
        self,
        files: Sources,
        *,
        text: str | None = None,
        id: str | None = None,
        split: str | None = None,
        keep: Names = (),
        sheet: str | None = None,
        encoding: str | None = None,
        left_out: FilePath | None = None,
    ) -> "list[Receipt]":
        """Add items from files, folders or DataFrames, all or nothing. Each receipt accounts for one table."""
        from annotator.transfer.importing.item_file import ItemOptions
        from annotator.transfer.importing.items import import_items

        options = ItemOptions(text, id, sheet, encoding, split, ("enacting", *_several(keep)))
        uploads = self._uploads(files, left_out)
        return _with_left_out(import_items(self._study, uploads.paths, options, self._progress), left_out)

    @study_method
    def import_codings(
        self,
        files: Sources,
        *,
        variable: str | None = None,
        random_sample: bool = False,
        shape: str | None = None,
        column: Names = (),
        id: str | None = None,
        text: str | None = None,
        coder_column: str | None = None,
        coder: str | None = None,
        role: str = "crowd",
        role_of: Mapping[str, str] | None = None,
        map_coder: Mapping[str, str] | None = None,
        map_category: Mapping[str, str] | None = None,
        add_categories: bool = False,
        sheet: str | None = None,
        encoding: str | None = None,
        left_out: FilePath | None = None,
    ) -> "list[Receipt]":
        """Add codings from files or DataFrames, all or nothing, with the items and coders that they need."""
        from annotator.core import codebook
        from annotator.transfer.importing.coding_file import open_codings
        from annotator.transfer.importing.codings import import_codings
        from annotator.transfer.importing.prepared import Choices

        uploads, book = self._uploads(files, left_out), codebook.current(self._study)
        layout = {"id": id, "text": text, "coder": coder_column}
        opened = [
            open_codings(path, book, sheet, encoding).arranged(
                book, shape, _several(column), variable, **layout
            )
            for path in uploads.paths
        ]
        maps = map_coder or {}, role_of or {}, map_category or {}
        choices = Choices(variable, coder, role, *maps, add_categories, random_sample)
        return _with_left_out(import_codings(self._study, [(file, choices) for file in opened]), left_out)

    @study_method
    def imports(self, *, set_aside: int | None = None, bring_back: int | None = None) -> "pd.DataFrame":
        """List the imports of codings, after setting one aside or bringing one back by its number."""
        import pandas as pd

        from annotator.transfer.importing import undoing

        for number, aside in ((set_aside, True), (bring_back, False)):
            if number is not None:
                undoing.set_aside(self._study, number, aside)
        rows = [
            (each.number, each.source, each.codings, each.coders, "set aside" if each.aside else "counts")
            for each in undoing.imports(self._study)
        ]
        return pd.DataFrame(rows, columns=["number", "file", "codings", "coders", "state"])

    @study_method
    def export(
        self,
        name: str,
        output: FilePath | None = None,
        *,
        variable: str | None = None,
        wide: bool = False,
        verbatim: bool = False,
        anonymous: bool | None = None,
    ) -> "pd.DataFrame | None":
        """Write items, codings, labels, predictions, history, a dataset or a replication package to `output`.

        Without `output`, the table is returned. Only a replication package is `anonymous` by default.
        """
        from annotator.transfer.exporting import export, tables

        options = tables.ExportOptions(
            variable, wide, name == "replication" if anonymous is None else anonymous, verbatim
        )
        if output is None:
            return export.whole_table(self._study, name, options, self._progress)
        export.export(self._study, name, Path(output).expanduser(), options, self._progress)
        return None

    def _uploads(self, files: Sources, left_out: FilePath | None) -> "Uploads":
        import pandas as pd

        from annotator.files.writing import check_apart, check_format
        from annotator.transfer.importing.uploads import Uploads

        given = list(files) if isinstance(files, list | tuple) else [files]
        if not given or not all(isinstance(each, str | os.PathLike | pd.DataFrame) for each in given):
            raise UserError("Give a pandas DataFrame, the path of a file, or a list of them.")
        paths = [Path(each).expanduser() for each in given if not isinstance(each, pd.DataFrame)]
        if left_out:
            check_apart(Path(left_out), [self._study.path, *paths])
            check_format(Path(left_out).suffix)
            if not Path(left_out).parent.is_dir():
                raise UserError(f"There is no folder {Path(left_out).parent}; create it first.")
        uploads = Uploads(paths)
        for frame in given:
            if isinstance(frame, pd.DataFrame):
                uploads.add_frame(frame)
        return uploads


def _several(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def _with_left_out(receipts: "list[Receipt]", path: FilePath | None) -> "list[Receipt]":
    if path:
        from annotator.files.writing import write_table
        from annotator.transfer.importing.receipt import left_out_table

        write_table(left_out_table(receipts), Path(path))
    return receipts
