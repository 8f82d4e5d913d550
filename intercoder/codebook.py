"""Reading and loading the codebook, and the labels that follow from it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class CodebookText:
    """The codebook as the text of a YAML file, which `print` shows, and notes on what loading it did."""

    version: int
    notes: tuple[str, ...]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class CodebookMethods(StudyBase):
    @study_method
    def codebook(
        self,
        file: "FilePath | pd.DataFrame | None" = None,
        *,
        template: str | None = None,
        add: bool = False,
        variable: str | None = None,
        sheet: str | None = None,
        out: FilePath | None = None,
    ) -> CodebookText:
        """Return the codebook, after loading a `file` or a `template` if one is given.

        `file` is a YAML file, or a spreadsheet or DataFrame with one category a row, for which `variable`
        names the variable and `sheet` the sheet. Entries are matched by name. Those left out are retired and
        keep their codings, unless `add` puts the new variables after the study's own. `out` also saves the
        codebook as .docx, .html or .yaml.
        """
        import pandas as pd

        from annotator.core import codebook, codebook_edits, codebook_files
        from annotator.core.codebook import file as codebook_file
        from annotator.files import writing

        if file is not None and template:
            raise UserError("Give a file or a template, not both.")
        if out is not None:
            codebook_files.check_extension(Path(out).suffix)
        found = codebook_files.ReadCodebook(codebook_file.template(template)) if template else None
        if isinstance(file, pd.DataFrame):
            cells = file.rename(columns=str).convert_dtypes().astype("string").fillna("").astype("str")
            found = codebook_files.from_table(self._study, cells, variable)
        elif file is not None:
            found = codebook_files.read(self._study, Path(file), variable, sheet)
        notes = [*found.notes, *codebook_edits.load(self._study, found.draft, add)] if found else []
        book = codebook.current(self._study)
        if out is not None:
            with writing.replacing(Path(out)) as target:
                target.write(codebook_files.written(book, self._study.title, Path(out).suffix))
            notes.append(f"Wrote {out}.")
        return CodebookText(book.version, tuple(notes), codebook_file.to_text(book))

    @study_method
    def labels(self, *, variable: str | None = None) -> "pd.DataFrame":
        """Each item's final labels, from people's codings alone: the rows of `export labels`."""
        import pandas as pd

        from annotator.transfer.exporting import tables

        return pd.concat(tables.table(self._study, "labels", tables.ExportOptions(variable), self._progress))
