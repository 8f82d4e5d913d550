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
    def codebook(self, file: FilePath | None = None, *, template: str | None = None) -> CodebookText:
        """Return the codebook, after loading a YAML `file` or a `template` if one is given.

        Variables and categories are matched by name. Those left out are retired and keep their codings.
        """
        from annotator.core import codebook, codebook_edits
        from annotator.core.codebook import file as codebook_file

        if file is not None and template:
            raise UserError("Give a file or a template, not both.")
        notes = []
        if file is not None:
            notes = codebook_edits.load(
                self._study, codebook_file.from_bytes(Path(file).read_bytes(), Path(file).name)
            )
        elif template:
            notes = codebook_edits.load(self._study, codebook_file.template(template))
        book = codebook.current(self._study)
        return CodebookText(book.version, tuple(notes), codebook_file.to_text(book))

    @study_method
    def labels(self, *, variable: str | None = None) -> "pd.DataFrame":
        """Each item's final labels, from people's codings alone: the rows of `export labels`."""
        import pandas as pd

        from annotator.transfer.exporting import tables

        return pd.concat(tables.table(self._study, "labels", tables.ExportOptions(variable), self._progress))
