"""Importing texts and codings, and exporting tables."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, with_notes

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
        leave_out: Names = (),
        show: Names = (),
        split: str | None = None,
        keep: Names = (),
        sheet: str | None = None,
        header_rows: int | None = None,
        encoding: str | None = None,
        left_out: FilePath | None = None,
    ) -> "list[Receipt]":
        """Add items from files, folders or DataFrames, all or nothing. Each receipt accounts for one table."""
        from annotator.transfer.importing.item_file import ItemOptions
        from annotator.transfer.importing.items import import_items

        options = ItemOptions(
            text,
            id,
            sheet,
            encoding,
            split,
            ("enacting", *_several(keep)),
            False,
            header_rows,
            _several(leave_out),
            _several(show),
        )
        uploads = self._uploads(files, left_out)
        with _readings_as_notes():
            return _with_left_out(
                uploads.noted(import_items(self._study, uploads.paths, options, self._progress)), left_out
            )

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
        variable_column: str | None = None,
        leave_out: Names = (),
        items_in: str | None = None,
        coder: str | None = None,
        role: str = "crowd",
        role_of: Mapping[str, str] | None = None,
        map_coder: Mapping[str, str] | None = None,
        map_category: Mapping[str, str] | None = None,
        add_categories: bool = False,
        separator: str | None = None,
        order: Names = (),
        repeated: str | None = None,
        sheet: str | None = None,
        header_rows: int | None = None,
        encoding: str | None = None,
        left_out: FilePath | None = None,
    ) -> "list[Receipt]":
        """Add codings from files or DataFrames, all or nothing, with the items and coders that they need.

        Where a table can be read in several ways, the error lists the keywords that choose each.
        """
        from annotator.transfer.importing.coding_tables import read_tables
        from annotator.transfer.importing.codings import import_codings
        from annotator.transfer.importing.options import CodingOptions

        steps = _several(order)
        options = CodingOptions(
            shape=shape,
            column=_several(column),
            id=id,
            text=text,
            coder_column=coder_column,
            variable_column=variable_column,
            leave_out=_several(leave_out),
            items_in=items_in,
            coder=coder,
            role=role,
            role_of=_texts(role_of),
            map_coder=_texts(map_coder),
            variable=variable,
            map_category=_texts(map_category),
            separator=separator and separator.replace("\\n", "\n"),
            order=tuple(step.strip() for step in re.split("<" if "<" in steps[0] else ",", steps[0]))
            if len(steps) == 1
            else steps,
            repeated=repeated,
            add_categories=add_categories,
            random_sample=random_sample,
            sheet=sheet,
            header_rows=header_rows,
            encoding=encoding,
        )
        uploads = self._uploads(files, left_out, tables_only=True)
        with _readings_as_notes():
            tables = read_tables(uploads.paths, sheet, encoding, header_rows)
            return _with_left_out(uploads.noted(import_codings(self._study, tables, options)), left_out)

    @study_method
    def imports(
        self,
        *,
        undo: int | str | None = None,
        set_aside: int | str | None = None,
        bring_back: int | str | None = None,
    ) -> "pd.DataFrame":
        """List the imports, after undoing one or bringing one back by its number. `set_aside` is the same as `undo`."""
        import pandas as pd

        from annotator.transfer.importing import undoing

        said: list[str] = []
        undone = [number for number in (undo, set_aside) if number is not None]
        if undone or bring_back is not None:
            with self._study.write():
                for number in undone:
                    said += undoing.undo(self._study, number)
                if bring_back is not None:
                    undoing.bring_back(self._study, bring_back)
        rows = [
            (
                each.number,
                each.source,
                each.effects.codings,
                undoing.coder_names(self._study, each),
                "set aside" if each.undone else "counts",
                each.items,
            )
            for each in sorted(undoing.imports(self._study), key=lambda each: each.effects.kind)
        ]
        return with_notes(
            pd.DataFrame(rows, columns=["number", "file", "codings", "coders", "state", "items"]), *said
        )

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
        """Write items, codings, labels, predictions, history, evidence, machines, dataset or replication to `output`.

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

    def _uploads(self, files: Sources, left_out: FilePath | None, tables_only: bool = False) -> "Uploads":
        import pandas as pd

        from annotator.files.writing import check_apart, check_format
        from annotator.transfer.importing.uploads import Uploads

        given = list(files) if isinstance(files, list | tuple) else [files]
        if not given or not all(isinstance(each, str | os.PathLike | pd.DataFrame) for each in given):
            raise UserError("Give a pandas DataFrame, the path of a file, or a list of them.")
        paths = [Path(each).expanduser() for each in given if isinstance(each, str | os.PathLike)]
        if left_out:
            check_apart(Path(left_out), [self._study.path, *paths])
            check_format(Path(left_out).suffix)
            if not Path(left_out).parent.is_dir():
                raise UserError(f"There is no folder {Path(left_out).parent}; create it first.")
        uploads = Uploads(paths, tables_only)
        for frame in given:
            if isinstance(frame, pd.DataFrame):
                uploads.add_frame(frame)
        return uploads


def _several(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def _texts(pairs: Mapping[Any, Any] | None) -> dict[str, str]:
    return {str(old): "" if new is None else str(new) for old, new in (pairs or {}).items()}


@contextmanager
def _readings_as_notes() -> Iterator[None]:
    from annotator.files.ambiguity import AmbiguousFile

    try:
        yield
    except AmbiguousFile as question:
        for reading in question.readings:
            keywords = ", ".join(f"{name}={value!r}" for name, value in reading.options.items())
            question.add_note(f"{reading.description}: add {keywords}")
        raise


def _with_left_out(receipts: "list[Receipt]", path: FilePath | None) -> "list[Receipt]":
    if path:
        from annotator.files.writing import write_table
        from annotator.transfer.importing.receipt import left_out_table

        write_table(left_out_table(receipts), Path(path))
    return receipts
